"""The spider middlewares that the add-on installs."""
