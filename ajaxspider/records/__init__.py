"""Finds posts and rows in a page with no selectors. The way in is finder.py."""
