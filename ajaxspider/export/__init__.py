"""The store as files: JSON Lines, CSV, Markdown, XLSX and Parquet."""
