"""Reads the PDF, Word and Excel files that pages offer."""
