"""Rows of text in aligned columns. Nothing is ever cut off: long cells wrap.

rich's own tables drop the columns that do not fit, and take seconds over a few thousand rows.
"""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len, chop_cells

_GAP = "  "
_NARROWEST = 10
_WIDEST = 100  # Or one long cell would pad every other row to its length.


def aligned_lines(rows: Sequence[Sequence[str]], screen_width: int | None) -> Iterator[str]:
    """The first row is the header. With no screen to fit, each row is one line, for tools such as grep."""
    widths = [min(max(1, *map(cell_len, column)), _WIDEST) for column in zip(*rows, strict=True)]
    if screen_width is not None:
        room = screen_width - len(_GAP) * (len(widths) - 1)
        caps = range(_WIDEST, _NARROWEST, -1)
        cap = next((cap for cap in caps if sum(min(width, cap) for width in widths) <= room), _NARROWEST)
        widths = [min(width, cap) for width in widths]
    for row in (rows[0], ["─" * width for width in widths], *rows[1:]):
        cells = [[text] for text in row] if screen_width is None else list(map(_wrapped, row, widths))
        for line in zip_longest(*cells, fillvalue=""):
            yield _GAP.join(map(_padded, line, widths)).rstrip()


def _wrapped(text: str, width: int) -> list[str]:
    if cell_len(text) <= width:
        return [text]
    # textwrap counts characters, and some take two cells.
    return [part for line in textwrap.wrap(text, width) for part in chop_cells(line, width)]


def _padded(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))
