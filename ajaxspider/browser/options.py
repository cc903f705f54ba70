"""A JOBDIR's queue may hold options that were pickled under this module's name."""

from ajaxspider.page.options import Options, Rule, Step

__all__ = ["Options", "Rule", "Step"]
