"""Which columns matter most, since only the first few fit on a screen."""

import re
from collections.abc import Collection, Sequence

_NAMING = ("title", "subject")
_PRICE = ("price", "price_currency", "currency")
_USUAL = ("old_price", "company", "author", "date", "location", "availability", "text")
_NAMELESS = re.compile(r"field_\d+")
_TRAILING = re.compile(r"(?:.*_)?(?:links?|image|url|zone|utc|currency)(?:_\d+)?|type|subject")


def by_worth(names: Sequence[str], wanted: Collection[str] = ()) -> list[str]:
    """What names a row, its price, the `wanted` ones and other usual fields; addresses come last."""
    plain = [name for name in names if name in wanted or not _TRAILING.fullmatch(name)]
    named = [name for name in plain if not _NAMELESS.fullmatch(name)]
    naming = [name for name in _NAMING if name in names] or named
    leading = (*naming[:1], *_PRICE, *(name for name in names if name in wanted), *_USUAL)
    return [name for name in dict.fromkeys((*leading, *named, *plain, *names)) if name in names]
