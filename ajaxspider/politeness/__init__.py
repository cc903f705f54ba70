"""What may be requested, and when. Knows nothing of Scrapy."""
