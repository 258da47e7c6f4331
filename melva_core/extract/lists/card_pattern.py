"""Where a site's like lists keep their cards."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class CardPattern:
    """It is stored as JSON, and finds a list again on a page that has a single card."""

    path: tuple[str, ...]

    def is_like(self, other: "CardPattern") -> bool:
        """Whether both are of one kind of list, as on two pages or two categories of a site."""
        return self == other

    def may_match(self, html: str) -> bool:
        """False only if a page with this markup cannot have such a card. It spares parsing the page."""
        return True
