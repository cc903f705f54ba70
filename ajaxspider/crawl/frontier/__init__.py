"""The scheduler that works from the store, and what it holds in memory."""
