"""Where a card has several amounts that might be its price, reads the words beside each."""

from collections.abc import Collection, Mapping, Sequence

from melva_core.extract.lists.cards.card_tree import CardTree, Run
from melva_core.extract.price_words import is_wordy, role_of
from melva_core.extract.prices import Standing, amount_of, words_beside

_LONGEST = 30  # Characters of a text that says what the amount beside it is.


def rival_standings(
    tree: CardTree, runs: Sequence[Run], standings: Mapping[int, Standing]
) -> dict[int, Standing]:
    """The amounts that give way to a plain price, by their positions: postage, a rate, a former price.

    Where no amount is plain, none gives way: a rent by the month, or a price by weight, is then the price.
    """
    rivals = [n for n, standing in standings.items() if standing not in ("aside", "struck", "old")]
    if len(rivals) < 2:
        return {}
    beside = {n: _words_around(tree, runs, n, standings) for n in rivals}
    roles = {n: role_of(*said) for n, said in beside.items() if any(said)}
    found: dict[int, Standing] = {n: "aside" for n, role in roles.items() if role in ("other", "net")}
    old = [n for n, role in roles.items() if role == "old"]
    plain = [n for n in rivals if n not in found and n not in old and not is_wordy(*beside[n])]
    if not plain:
        return {}
    least = min(amount_of(runs[n].text) or 0.0 for n in plain)
    found.update((n, "old" if (amount_of(runs[n].text) or 0.0) > least else "aside") for n in old)
    return found


def _words_around(tree: CardTree, runs: Sequence[Run], n: int, prices: Collection[int]) -> tuple[str, str]:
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
