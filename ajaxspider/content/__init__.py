"""A page's own content: its main text, title, author and date, and chunks of it."""
