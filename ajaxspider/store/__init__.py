"""The database of pages, states, records and URLs. Knows nothing of Scrapy."""
