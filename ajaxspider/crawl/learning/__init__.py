"""The Scrapy components that teach each site's memory, and act on what it knows."""
