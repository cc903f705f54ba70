"""What a crawl learns of each site. Nothing here does I/O: crawl/learning/ keeps it in step with the store."""
