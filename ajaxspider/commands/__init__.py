"""The commands that ajaxspider adds to Scrapy."""
