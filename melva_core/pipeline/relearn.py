"""What a site's stored patterns have to say when it is learnt again."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from melva_core.errors import Problem, accept_advice
from melva_core.extract.triples.corrections import CorrectedRules
from melva_core.extract.triples.model import Seed, StoredRules
from melva_core.extract.triples.relearning import renewed, shortfall
from melva_core.extract.triples.seeds_file import page_key
from melva_core.pipeline.updater import Entities
from melva_core.store.pages import stored_pages, stored_urls, urls_with_triples
from melva_core.store.patterns import stored_seeds

_SPARE_PAGES = 12


def current_seeds(database: Path, seeds: Sequence[Seed], earlier: Mapping[str, StoredRules]) -> list[Seed]:
    """The seeds, with today's value for each that `earlier` patterns were learnt from and has changed."""
    urls = {site: {page_key(url): url for url in stored_urls(database, site)} for site in earlier}
    renewals: dict[Seed, list[Seed]] = {}
    for site, stored in earlier.items():
        rules = CorrectedRules.of(stored).in_use
        used = {seed.example for seed in stored_seeds(database, stored.model)}
        seeded = {rule.relation for rule in rules.rules if rule.origin in ("seed", "redesign")}
        elsewhere = {key for other in urls if other != site for key in urls[other]} - urls[site].keys()
        old = [
            seed
            for seed in seeds
            if seed.example in used and seed.relation in seeded and seed.page not in elsewhere
        ]
        if not old:
            continue
        named = [urls[site][seed.page] for seed in old if seed.page in urls[site]]
        unplaced = [seed.value for seed in old if seed.page is None]
        spare = urls_with_triples(database, site, unplaced, len(old) + _SPARE_PAGES)
        renewals |= renewed(old, stored_pages(database, site, sorted({*named, *spare})), rules)
    return list(dict.fromkeys(each for seed in seeds for each in renewals.get(seed, [seed])))


def lesser_coverage(
    database: Path, earlier: StoredRules, learnt: Entities, seeds: Sequence[Seed]
) -> Problem | None:
    """A failure, if new patterns find a seeded relation on fewer sampled pages than the earlier ones do."""
    site, rules = earlier.site, CorrectedRules.of(earlier)
    asked = {seed.relation for seed in seeds} - rules.pinned  # A pinned pattern is carried over.
    pages = stored_pages(database, site, sorted(learnt))
    if not (lost := shortfall(pages, rules.in_use, learnt, asked)):
        return None
    counts = ", ".join(f"{name} on {new} pages, not {old}" for name, (new, old) in lost.items())
    message = (
        f"the new patterns find less than the old ones, which stay: {counts}. "
        f"Mend the seeds, or withdraw them with `melva expand --withdraw`. {accept_advice(site)}"
    )
    return Problem(site, site, "seeds", message, loss=f"coverage {counts}")
