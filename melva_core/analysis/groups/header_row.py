"""The row of labels above a list's cards, and the lists that are rows of a table."""

from collections.abc import Sequence

from melva_core.analysis.groups.candidates import Candidate, links_of
from melva_core.analysis.groups.outline import HEADINGS, Card, Outline
from melva_core.values.words import words

_NAMES = frozenset({"head", "header", "heading", "headings", "thead", "th", "hd", "labels", "columnheader"})
_LONGEST_LABEL = 40
_MOST_LABELS = 40


def split_header(outline: Outline, cards: Sequence[Card]) -> tuple[Card, Sequence[Card]]:
    """The header row, which may be empty, and the cards without it."""
    first = cards[0][0]
    if len(cards) > 2 and _is_header(outline, first, cards[1:]):
        header, cards = first, cards[1:]
    else:
        above = (at for at in _rows_above(outline, first) if _is_header(outline, at, cards))
        if (header := next(above, -1)) < 0:
            return (), cards
    labels = outline.visible(*outline.extent((header,)), _MOST_LABELS)
    return (header,), [
        card for card in cards if outline.visible(*outline.extent(card), len(labels) + 1) != labels
    ]


def table_of(outline: Outline, cards: Sequence[Card]) -> int | None:
    """The table whose own rows the cards are. Of several tables, the first."""
    nodes, at = outline.doc.nodes, cards[0][0]
    if nodes[at].tag == "tbody" and len(rows := outline.children(at)) == 1:  # A framework's loop makes those.
        at = rows[0]
    if nodes[at].tag != "tr":
        roles = {each: nodes[each].attributes.get("role") for each in outline.doc.ancestors(at)}
        grids = (each for each, role in roles.items() if role in ("table", "grid", "treegrid"))
        return next(grids, None) if roles[at] == "row" else None
    return next((each for each in outline.doc.ancestors(at)[:3] if nodes[each].tag == "table"), None)


def is_data_table(outline: Outline, candidate: Candidate, header: Card) -> bool:
    """Whether the cards are the rows or cells of a table with about one value in each cell."""
    nodes, row = outline.doc.nodes, candidate.sample[-1][0]
    if nodes[row].tag == "td":
        return candidate.linked < 0.5 and not candidate.has_image and _lines(outline, row) < 2
    table = table_of(outline, [(row,)])
    if table is None:  # Each card may be or hold a whole table.
        has_cells = candidate.shape & outline.shape_named(["tr>td"])
        return bool(has_cells) and candidate.texts > 30 and candidate.size < 10 * candidate.texts
    cells = ((cell for each in card for cell in outline.children(each)) for card in candidate.sample)
    crowded = sum(any(_lines(outline, cell) > 1 for cell in each) for each in cells) / len(candidate.sample)
    if crowded > 0.6:
        return False
    if header or outline.shapes[table] & outline.shape_named(["tr>th"]):
        return True
    return candidate.linked < 0.5 and not candidate.has_image and len(candidate.sample[-1]) == 1


def _lines(outline: Outline, cell: int) -> int:
    start, end = outline.extent((cell,))
    return sum(text.starts_line and not text.hidden for text in outline.doc.text_nodes[start:end])


def _rows_above(outline: Outline, first: int) -> list[int]:
    """The elements that end just before a card, from the innermost."""
    doc, start = outline.doc, outline.doc.nodes[first].start
    before = next((at for at in range(start - 1, -1, -1) if outline.lengths[at]), None)
    above = [] if before is None else doc.ancestors(doc.text_nodes[before].node)[:6]
    return [at for at in above if doc.nodes[at].end <= start]


def _cells(outline: Outline, row: int) -> list[int]:
    cells = outline.children(row)
    while len(cells) == 1:
        cells = outline.children(cells[0])
    return cells


def _is_header(outline: Outline, row: int, cards: Sequence[Card]) -> bool:
    nodes, cells, sample = outline.doc.nodes, _cells(outline, row), cards[:5]
    labels = outline.visible(nodes[row].start, nodes[row].end, _MOST_LABELS)
    first = nodes[sample[0][0]]
    if len(labels) < 2 or len(cells) < 2:
        return False
    if first.tag == "tr" and all(nodes[at].tag == "th" for at in cells[1:]) and nodes[row].tag == "tr":
        return True
    if len(labels) > len(cells) + 1 or all(len(_cells(outline, card[0])) != len(cells) for card in sample):
        return False
    if max(map(len, labels)) > _LONGEST_LABEL or 3 * sum(map(_has_digit, labels)) > len(labels):
        return False
    inside = nodes[row : outline.last[row] + 1]
    if any(node.tag in HEADINGS or node.tag == "form" for node in inside):
        return False
    if min(outline.texts(*outline.extent(card)) for card in sample) > len(labels) ** 2:
        return False  # A bar with a title and a link, above cards that are no rows.
    if _is_marked(outline, row) and not _is_marked(outline, sample[-1][0]):
        return True
    # Otherwise, bare words in a row like the others, which are all named otherwise or all have a figure.
    is_bare = not (
        links_of(outline, (row,)) or any(map(_has_digit, labels)) or outline.shapes[row] & outline.images
    )
    if not is_bare or (nodes[row].tag, nodes[row].parent) != (first.tag, first.parent):
        return False
    own, usual = outline.classes[row], {outline.classes[card[0]] for card in sample}
    if len(cells) > 2 and len(usual) == 1 and own and all(each and {*own}.isdisjoint(each) for each in usual):
        return True
    return all(any(map(_has_digit, outline.visible(*outline.extent(card), _MOST_LABELS))) for card in sample)


def _is_marked(outline: Outline, row: int) -> bool:
    """Whether its names, its role or its bold type say that it is a header."""
    doc, node = outline.doc, outline.doc.nodes[row]
    around = [node, doc.nodes[node.parent], *(doc.nodes[at] for at in _cells(outline, row)[:1])]
    names = (
        f"{each.tag} {each.attributes.get('class', '')} {each.attributes.get('role', '')}" for each in around
    )
    return any(not _NAMES.isdisjoint(words(name)) for name in names) or all(
        doc.holder(at).style.bold for at in range(node.start, node.end)
    )


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))
