"""Explores one page in a browser's tab."""
