"""The page while it is open: its frames, its requests, and waiting for both."""
