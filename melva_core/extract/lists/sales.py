"""Decides which of a card's prices a buyer pays now, and which was the price before."""

from collections.abc import Mapping

from melva_core.document.text import words
from melva_core.extract.lists.card_tree import CardTree, Run
from melva_core.extract.lists.pieces import OLD_PRICE, SALE_PRICE, Piece
from melva_core.extract.prices import Standing, amount_of, is_figure, standing_of

_LONGEST_LABEL = 30


def standing_in(tree: CardTree, run: Run, before: Piece | None) -> Standing:
    """What the markup says of a price, or else the words beside it."""
    if run.struck:
        return "old"
    nodes = tree.doc.nodes
    if run.text.startswith(("-", "−", "+")) or standing_of(words(run.text)) == "aside":
        return "aside"
    found = [standing_of(words(run.text))]
    for at in tree.lineage(tree.doc.text_nodes[run.start].node):
        node = nodes[at]
        held = tree.doc.text_nodes[node.start : node.end]
        if at in tree.card or any(
            not run.start <= n < run.end and any(map(str.isdecimal, each.text)) and each.text != run.text
            for n, each in enumerate(held, node.start)
        ):
            break
        names = " ".join(node.attributes.get(key, "") for key in ("class", "data-testid", "data-price-type"))
        found.append("sale" if node.tag == "ins" else standing_of(words(names)))
    if before and before.kind == "text" and before.wording and len(before.text) <= _LONGEST_LABEL:
        found.append(standing_of(words(before.text)))
    if "old" in found:
        return "old"
    return next(filter(None, found), "")


def with_sale(pieces: list[Piece], standings: Mapping[int, Standing]) -> list[Piece | None]:
    """Puts a sale's two prices in their own slots. A copy of either, as for screen readers, becomes None.

    `standings` has the positions of the prices among the pieces.
    """
    amounts = {n: amount_of(pieces[n].text) or 0.0 for n, each in standings.items() if each != "aside"}
    ranked = sorted(amounts, key=lambda n: (pieces[n].wording, is_figure(pieces[n].text), n))
    old = [n for n in ranked if standings[n] == "old"]
    current = [n for n in ranked if standings[n] != "old"]
    found: list[Piece | None] = list(pieces)
    sale = None
    if old:
        lower = (n for n in current if amounts[n] < amounts[old[0]])
        sale = min(lower, key=lambda n: (standings[n] != "sale", abs(n - old[0]) > 3), default=None)
    else:
        pairs = ((low, high) for low in current[:4] for high in current[:4] if amounts[low] < amounts[high])
        for low, high in pairs:
            marks = (standings[low], standings[high])
            if marks in (("sale", "regular"), ("sale", ""), ("", "regular")) and abs(low - high) <= 3:
                sale, old = low, [high]
                break
    if sale is not None:
        for n in amounts:
            if amounts[n] in (amounts[sale], amounts[old[0]]):
                found[n] = None
        found[sale] = _moved(pieces[sale], SALE_PRICE)
    # Shops print the template of a sale on every card, with the same price or none.
    is_real = bool(old) and amounts[old[0]] > 0 and (sale is not None or all(amounts[n] != amounts[old[0]] for n in current))
    for n in old:
        found[n] = None
    if is_real:
        found[old[0]] = _moved(pieces[old[0]], OLD_PRICE)
    return found


def _moved(piece: Piece, slot: str) -> Piece:
    text = piece.text[piece.cut :]
    lead, _, rest = text.partition(" ")
    return Piece(slot, rest if rest and lead.isalpha() and standing_of(words(lead)) else text, "price")
