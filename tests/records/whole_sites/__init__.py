"""Small whole sites of ordinary kinds, in several languages, each with the tables that it should give.

A wanted column whose name begins with "?" has no label on the site, so any name will do.
"""

from tests.records.whole_sites import forums, others, shops
from tests.records.whole_sites.parts import SITES

__all__ = ["SITES", "forums", "others", "shops"]
