"""Finds the rows of tables and the entries of lists."""
