"""A JOBDIR's queue may hold links that were pickled under this module's name."""

from ajaxspider.page.exploration import Link

__all__ = ["Link"]
