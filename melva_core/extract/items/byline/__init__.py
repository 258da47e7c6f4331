"""The author and the date that a page shows with its heading."""

from melva_core.extract.items.byline.author import shown_author
from melva_core.extract.items.byline.date import shown_date
from melva_core.extract.items.byline.place import BylineArea

__all__ = ["BylineArea", "shown_author", "shown_date"]
