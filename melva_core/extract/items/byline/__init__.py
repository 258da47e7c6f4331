"""The author and the date of a page's subject."""

from melva_core.extract.items.byline.credits import read_credits
from melva_core.extract.items.byline.place import BylineArea

__all__ = ["BylineArea", "read_credits"]
