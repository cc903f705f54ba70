"""The download handler, and the one way out for the requests of Scrapy and of the pages."""
