"""Task files: one TOML file is one spider. The files in this folder ship with the package."""
