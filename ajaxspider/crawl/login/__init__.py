"""Keeps a crawl logged in."""
