"""Chooses an engine for each document, and makes a response of what it gives."""
