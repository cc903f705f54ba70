"""The store as files: JSON Lines, CSV and Markdown."""
