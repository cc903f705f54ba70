"""Reads the documents, workbooks, slides and archives that pages offer."""
