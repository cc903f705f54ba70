"""The browsers: starting them, their tabs, and the script that runs in each frame."""
