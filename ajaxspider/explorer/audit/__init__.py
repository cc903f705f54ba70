"""Compares what an exploration found with the page's own evidence of what it holds. It needs no browser."""
