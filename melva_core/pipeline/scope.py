"""Which stored sites an expansion covers, and with which seeds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from melva_core.errors import Problem, UsageError
from melva_core.extract.triples.model import Seed
from melva_core.extract.triples.request import Request, check_subject
from melva_core.extract.triples.seeds_file import page_key
from melva_core.store.pages import stored_sites, stored_urls
from melva_core.store.patterns import stored_rules, stored_seeds


@dataclass(frozen=True, slots=True)
class Scope:
    request: Request
    sites: tuple[str, ...]  # Those that get new patterns.
    sampled: tuple[str, ...]  # Those, and any other that holds a seed's page.


def scope_of(database: Path, request: Request, names: Sequence[str]) -> Scope:
    """The sites named, or else all that have no other seeds. With no seeds, the stored ones are used."""
    stored = stored_sites(database) if database.exists() else []
    if not stored:
        raise UsageError(f"{database}: no page is stored. Read some first, with `melva run SOURCE`")
    if unknown := [name for name in names if name not in stored]:
        raise UsageError(f"no page is stored for the site {unknown[0]!r}; choose from {', '.join(stored)}")
    models = {site: rules.model for site, rules in stored_rules(database).items()}
    by_model = {model: stored_seeds(database, model) for model in set(models.values())}
    earlier = {site: by_model[model] for site, model in models.items() if by_model[model]}
    if not request.seeds:
        request = _with_stored_seeds(request, earlier, names)
    # Where two sites hold the same page, the one that was asked for is its home.
    ordered = sorted(stored, key=lambda site: site in names)
    homes = {key: site for site in ordered for key in map(page_key, stored_urls(database, site))}
    seeded = _homes(request.seeds, homes)
    others = [] if names else [site for site in earlier if _are_apart(seeded, site, earlier[site], homes)]
    notices = (
        Problem(
            site, site, "seeds", "left alone, as it has other seeds. Name it with --site to expand it", False
        )
        for site in others
    )
    sites = set(names or stored) - set(others)
    request = replace(request, notices=(*request.notices, *notices))
    return Scope(request, tuple(sorted(sites)), tuple(sorted(sites | seeded)))


def _homes(seeds: Sequence[Seed], homes: dict[str, str]) -> set[str]:
    return {homes[seed.page] for seed in seeds if seed.page is not None and seed.page in homes}


def _are_apart(seeded: set[str], site: str, earlier: Sequence[Seed], homes: dict[str, str]) -> bool:
    """Whether a site has unrelated seeds. Those for books must not wipe out what was found on recipes."""
    return bool(seeded) and seeded.isdisjoint({site, *_homes(earlier, homes)})


def _with_stored_seeds(
    request: Request, earlier: dict[str, tuple[Seed, ...]], names: Sequence[str]
) -> Request:
    own = [earlier[name] for name in names if name in earlier]
    if names and not own and request.settings.discover:
        return request
    choices = {
        frozenset((seed.page, seed.relation, seed.value) for seed in seeds): seeds
        for seeds in own or earlier.values()
    }
    if len(choices) > 1:
        raise UsageError(
            "the sites were expanded from different seeds. Give --seeds CSV, or choose with --site"
        )
    if not choices:
        if request.settings.discover:
            return request
        raise UsageError("no seeds are stored. Give --seeds CSV, --discover, or both")
    [seeds] = choices.values()
    check_subject(seeds, request.settings)
    message = "using its seeds as they were stored. Give --seeds to read the file again"
    return Request(request.settings, seeds, (Problem("", seeds[0].file, "seeds", message, failure=False),))
