"""The parts of what scrapy explore prints."""
