"""Gets a login: from a file, by steps, or from a person at a window."""
