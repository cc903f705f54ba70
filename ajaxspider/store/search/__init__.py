"""Full-text search of the store."""
