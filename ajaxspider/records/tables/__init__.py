"""Joins what lists and pages show of each thing into one row, and gives the columns their types."""
