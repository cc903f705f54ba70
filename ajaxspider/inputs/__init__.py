"""Reads what users save or write for a crawl: tables, keywords and ranges of dates."""
