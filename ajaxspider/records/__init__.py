"""Finds the things of a site with no selectors, as records and as tables. The way in is finder.py."""
