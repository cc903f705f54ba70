"""Turns the changes to a page into states of text. It needs no browser."""
