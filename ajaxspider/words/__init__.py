"""What the words on a page mean, in the languages that there are lists for."""
