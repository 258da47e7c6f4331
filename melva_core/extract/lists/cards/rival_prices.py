"""Where a card has several amounts that might be its price, reads the words beside each."""

import re
from collections.abc import Collection, Mapping, Sequence

from melva_core.extract.lists.cards.card_tree import CardTree, TextRun
from melva_core.values.price_roles import PriceRole, is_wordy, role_of
from melva_core.values.prices import first_amount, words_beside

_PERCENT = re.compile(r"(?<![\d.,])([1-9]\d?) ?%")
_LONGEST = 30  # Characters of a text that says what the amount beside it is.


def rival_roles(
    tree: CardTree, runs: Sequence[TextRun], roles: Mapping[int, PriceRole]
) -> dict[int, PriceRole]:
    """The amounts that give way to a plain price, by their positions: postage, a rate, a former price.

    Where no amount is plain, none gives way: a rent by the month, or a price by weight, is then the price.
    """
    rivals = [n for n, role in roles.items() if role not in ("other", "struck", "old")]
    if len(rivals) < 2:
        return {}
    beside = {n: _words_around(tree, runs, n, roles) for n in rivals}
    worded = {n: role_of(*said) for n, said in beside.items() if any(said)}
    found: dict[int, PriceRole] = {n: "other" for n, role in worded.items() if role in ("other", "net")}
    old = [n for n, role in worded.items() if role == "old"]
    old = old or ([] if found else _reduced_from(runs, rivals))
    plain = [n for n in rivals if n not in found and n not in old and not is_wordy(*beside[n])]
    if not plain:
        return {}
    least = min(first_amount(runs[n].text) or 0 for n in plain)
    found.update((n, "old" if (first_amount(runs[n].text) or 0) > least else "other") for n in old)
    return found


def _reduced_from(runs: Sequence[TextRun], rivals: Sequence[int]) -> list[int]:
    """The amount from which a percentage on the card leads down to another, as "-20%" from £50 to £40."""
    stated = [int(each) for run in runs if len(run.text) <= _LONGEST for each in _PERCENT.findall(run.text)]
    if len(rivals) > 2 or not stated:
        return []
    (low, _), (high, at) = sorted((float(first_amount(runs[n].text) or 0), n) for n in rivals)
    return [at] if 0 < low < high and any(abs(100 - 100 * low / high - each) < 1 for each in stated) else []


def _words_around(
    tree: CardTree, runs: Sequence[TextRun], n: int, prices: Collection[int]
) -> tuple[str, str]:
    """The words before and after an amount: its own, or else those that share an element with it alone."""

    def neighbour(at: int) -> str:
        if not 0 <= at < len(runs) or at in prices or len(runs[at].text) > _LONGEST:
            return ""
        first, second = runs[min(at, n)], runs[max(at, n)]
        shared = tree.doc.nodes[tree.doc.around(tree.doc.text_nodes[first.start].node, second.start)]
        holds_another = any(shared.start <= runs[each].start < shared.end for each in prices if each != n)
        return "" if holds_another else runs[at].text

    before, after = words_beside(runs[n].text)
    return before or neighbour(n - 1), after or neighbour(n + 1)
