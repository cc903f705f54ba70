"""The extensions that the add-on installs."""
