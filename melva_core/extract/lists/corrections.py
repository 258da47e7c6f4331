"""Matches a user's corrections to lists."""

from collections.abc import Iterable, Sequence

from melva_core.extract.corrections import is_on_page, name_of, text_key
from melva_core.extract.lists.cards.read import CardPieces
from melva_core.extract.lists.templates import Claim
from melva_core.settings import Correction


def about_lists(corrections: Iterable[Correction]) -> list[Correction]:
    """Those that may mean a list: they say only whether it is data, and name no table."""
    return [c for c in corrections if c.data is not None and c.table is None and not (c.labels or c.layout)]


def claim_on(
    corrections: Sequence[Correction], url: str, index: int, cards: Sequence[CardPieces]
) -> Claim | None:
    """What the last correction that names this list says of it."""
    nearby = [each for each in corrections if each.list in (None, index) and is_on_page(each, url)]
    texts = {text_key(piece.text) for card in cards for piece in card} if nearby else set()
    named = [each for each in nearby if texts.issuperset(map(text_key, each.values))]
    return Claim(name_of(named[-1]), bool(named[-1].data)) if named else None
