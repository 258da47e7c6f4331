"""Chooses one field for each relation from their rankings."""

from collections.abc import Iterable, Sequence

from melva_core.analysis.text_keys import value_key
from melva_core.extract.triples.extraction import Values
from melva_core.extract.triples.transfer.fields import SiteField
from melva_core.extract.triples.transfer.ranking import Ranker, ScoredField
from melva_core.extract.triples.transfer.weights import LONE_BAR

Taken = set[tuple[int, str]]  # The page and key of each value that has a relation.


def assign(ranked: dict[str, list[ScoredField]], taken: Taken, bar: float = 0.0) -> dict[str, ScoredField]:
    """A field for each relation, surest first. No two relations share one."""
    chosen: dict[str, ScoredField] = {}
    offers = [
        (relation, scored) for relation, each in ranked.items() for scored in each if scored.log_odds > bar
    ]
    for relation, scored in sorted(offers, key=lambda offer: -offer[1].log_odds):
        if relation not in chosen and not is_taken(scored.field, taken):
            chosen[relation] = scored
            taken = taken | {(p, value_key(f.text)) for p, each in scored.field.found.items() for f in each}
    return {relation: chosen[relation] for relation in ranked if relation in chosen}


def plausible(
    ranker: Ranker, chosen: dict[str, ScoredField], stated: set[str], wanted: Sequence[str]
) -> dict[str, ScoredField]:
    """Where few of the wanted relations are found, only the sure ones are kept."""
    telling = {relation for relation in wanted if not ranker.knowledge.names_page(relation)}
    if ranker.by_network_alone or 3 * len(telling & (stated | chosen.keys())) >= len(telling):
        return chosen
    return {r: scored for r, scored in chosen.items() if r not in telling or scored.log_odds > LONE_BAR}


def taken_on(values: Sequence[Values], pages: Iterable[int]) -> Taken:
    return {
        (page, value_key(found.text)) for page in pages for each in values[page].values() for found, _ in each
    }


def is_taken(field: SiteField, taken: Taken) -> bool:
    used = [(page, value_key(found.text)) in taken for page, each in field.found.items() for found in each]
    return 2 * sum(used) > len(used)
