"""The bundled spiders."""
