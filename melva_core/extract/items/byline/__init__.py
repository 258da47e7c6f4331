"""The author and the date of a page's subject."""

from melva_core.extract.items.byline.credits import read_credits

__all__ = ["read_credits"]
