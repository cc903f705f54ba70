"""How the items of a crawl get into its store."""
