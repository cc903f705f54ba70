"""Runs a page in a browser and explores it. Knows nothing of Scrapy."""
