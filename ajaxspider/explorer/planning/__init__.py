"""Chooses what to fire next. It needs no browser."""
