"""The downloader middlewares that the add-on installs."""
