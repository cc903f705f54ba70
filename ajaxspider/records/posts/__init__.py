"""Finds comments, reviews and forum posts: alike blocks with an author, a date and a body."""
