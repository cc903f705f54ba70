"""The glue between Scrapy and the browser, politeness and store packages."""
