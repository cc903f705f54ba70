"""The HTML report of a store: one file that needs nothing else."""
