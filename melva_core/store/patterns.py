"""What was learnt: each site's rules, and the model and seeds behind them. None of it is code."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from melva_core.extract.triples.model import Seed, StoredRules, Supply
from melva_core.extract.triples.request import LearningRequest
from melva_core.extract.triples.summary import Summary
from melva_core.settings import LearningSettings, TripleCorrections
from melva_core.store.connection import looking_up, reading, reading_despite_lock, writing
from melva_core.store.findings import site_summary
from melva_core.store.lookup import Lookup
from melva_core.store.packing import digest, encodable

if TYPE_CHECKING:
    from melva_core.extract.triples.patterns.rules import SiteRules


def store_patterns(
    database: Path,
    run: str,
    rules: Mapping[str, "SiteRules"],
    weights: bytes | None,
    seeds: Sequence[Seed],
    settings: LearningSettings,
    supplies: Mapping[str, Supply] | None = None,
) -> None:
    """Replaces the patterns of these sites in one transaction. Their pages are then due for extraction."""
    rules = _with_carried(database, rules)
    texts = {site: own.to_json() for site, own in sorted(rules.items())}
    examples = [(seed.file, seed.line, seed.page, seed.relation, seed.value) for seed in seeds]
    # Named after its content, so that learning the same again leaves every page up to date.
    content: list[object] = [texts, [example[2:] for example in examples], settings.model_dump()]
    if supplies:
        content.append({site: (supply.types, supply.least) for site, supply in supplies.items()})
    model = digest(json.dumps(content).encode())[:12]
    with writing(database) as connection:
        for table in ("models", "seeds"):
            connection.execute(f"DELETE FROM _melva.{table} WHERE model = ?", [model])
        connection.execute(
            "INSERT INTO _melva.models SELECT ?, max(run_id), ?, ? FROM _melva.runs WHERE key = ?",
            [model, settings.model_dump_json(), weights, run],
        )
        if examples:
            rows = [(model, *example) for example in examples]
            connection.executemany("INSERT INTO _melva.seeds VALUES (?, ?, ?, ?, ?, ?)", rows)
        for site, text in texts.items():
            for table in ("rules", "supplies"):
                connection.execute(f"DELETE FROM _melva.{table} WHERE site = ?", [site])
            row = [site, model, _request_key(seeds, settings), encodable(text)]
            connection.execute("INSERT INTO _melva.rules VALUES (?, ?, ?, ?)", row)
            if supplies and site in supplies:
                connection.execute("INSERT INTO _melva.supplies VALUES (?, ?, ?, ?)", [site, *supplies[site]])
            _list_patterns(connection, site)
        connection.execute(
            """UPDATE _melva.models SET weights = NULL WHERE weights IS NOT NULL AND model NOT IN (
                   SELECT model FROM _melva.rules UNION SELECT model FROM triples)"""
        )


def _with_carried(database: Path, rules: Mapping[str, "SiteRules"]) -> dict[str, "SiteRules"]:
    """New rules, with the stored ones that a correction names."""
    from melva_core.extract.triples.corrections import CorrectedRules

    return dict(rules) | {
        site: CorrectedRules.of(old).carried_into(rules[site]).stored
        for site, old in stored_rules(database).items()
        if site in rules and not old.corrections.is_empty
    }


def store_corrections(database: Path, site: str, corrections: TripleCorrections) -> None:
    """Another choice of entities is another sample, so the site is then due to be learnt again."""
    with writing(database) as connection:
        old = corrections_of(Lookup.on(connection), site)
        connection.execute("DELETE FROM _melva.triple_corrections WHERE site = ?", [site])
        row = [site, corrections.model_dump_json()]
        connection.execute("INSERT INTO _melva.triple_corrections VALUES (?, ?)", row)
        _list_patterns(connection, site)
        if (old.entities, old.not_entities) != (corrections.entities, corrections.not_entities):
            connection.execute("UPDATE _melva.supplies SET pages = 0 WHERE site = ?", [site])
            query = "UPDATE _melva.rules SET request = '' WHERE site = ? AND request <> ?"
            connection.execute(query, [site, _request_key((), LearningSettings())])


def stored_corrections(database: Path, site: str) -> TripleCorrections:
    with looking_up(database) as lookup:
        return corrections_of(lookup, site)


def corrections_of(lookup: Lookup[str], site: str) -> TripleCorrections:
    found = lookup.rows(site, "SELECT site, corrections FROM _melva.triple_corrections WHERE site IN $keys")
    return TripleCorrections.model_validate_json(found[0][0] if found else "{}")


def learnt_from(
    database: Path, sites: Sequence[str], seeds: Sequence[Seed], settings: LearningSettings
) -> bool:
    """Whether each of these sites that has pages has its patterns from exactly this request."""
    query = """SELECT DISTINCT site, request FROM _melva.pages LEFT JOIN _melva.rules USING (site)
               WHERE site IN $keys"""
    wanted = _request_key(seeds, settings)
    with looking_up(database) as lookup:
        return all(request == wanted for site in sites for (request,) in lookup.rows(site, query))


def learnt_request(database: Path, site: str) -> LearningRequest:
    """What the site's patterns were learnt from. Seeds that it has supplied itself are no part of that."""
    of_sites = "JOIN _melva.rules USING (model) WHERE site IN $keys"
    with looking_up(database) as lookup:
        models = lookup.rows(site, f"SELECT site, settings FROM _melva.models {of_sites}")
        seeds = lookup.rows(
            site, f"SELECT site, file, line, page, relation, value FROM _melva.seeds {of_sites} ORDER BY line"
        )
    settings = LearningSettings.model_validate_json(max((text for (text,) in models if text), default="{}"))
    return LearningRequest(settings, tuple(Seed(*row) for row in seeds))


def stored_objects(database: Path, sites: Sequence[str], relation: str) -> list[tuple[str, str]]:
    """The URL and the value of each triple that a relation has on these sites."""
    with reading_despite_lock(database) as connection:
        query = "SELECT url, object FROM triples WHERE list_contains(?, site) AND relation = ?"
        return connection.execute(query, [list(sites), relation]).fetchall()


def sites_read_with(database: Path, sites: Sequence[str]) -> set[str]:
    """Those that have been in one run with any of these."""
    with reading(database) as connection:
        query = "SELECT DISTINCT unnest(sites) FROM _melva.runs WHERE list_has_any(sites, ?)"
        return {site for (site,) in connection.execute(query, [list(sites)]).fetchall()}


def stored_settings(database: Path, model: str) -> LearningSettings:
    with reading(database) as connection:
        [(text,)] = connection.execute(
            "SELECT settings FROM _melva.models WHERE model = ?", [model]
        ).fetchall()
    return LearningSettings.model_validate_json(text)


def _request_key(seeds: Sequence[Seed], settings: LearningSettings) -> str:
    examples = sorted((seed.page or "", seed.relation, seed.value) for seed in seeds)
    return digest(json.dumps([examples, settings.model_dump(exclude_defaults=True)], sort_keys=True).encode())


def stored_rules(database: Path) -> dict[str, StoredRules]:
    with reading_despite_lock(database, migrated=True) as connection:
        sites = [
            site for (site,) in connection.execute("SELECT site FROM _melva.rules ORDER BY 1").fetchall()
        ]
        lookup = Lookup.on(connection, sites)
        return {site: rules for site in sites if (rules := rules_of(lookup, site))}


def site_rules(database: Path, site: str) -> StoredRules | None:
    with looking_up(database) as lookup:
        return rules_of(lookup, site)


def rules_of(lookup: Lookup[str], site: str) -> StoredRules | None:
    query = """SELECT site, model, rules, types, pages, least
               FROM _melva.rules LEFT JOIN _melva.supplies USING (site) WHERE site IN $keys"""
    for model, text, types, pages, least in lookup.rows(site, query):
        supply = None if types is None else Supply(tuple(types), pages, least)
        return StoredRules(site, model, text, supply, corrections_of(lookup, site))
    return None


def stored_seeds(database: Path, model: str) -> tuple[Seed, ...]:
    with reading(database) as connection:
        rows = connection.execute(
            "SELECT file, line, page, relation, value FROM _melva.seeds WHERE model = ? ORDER BY line",
            [model],
        ).fetchall()
    return tuple(Seed(*row) for row in rows)


def _list_patterns(connection: DuckDBPyConnection, site: str) -> None:
    """Fills the view `patterns` with the rules that are in use."""
    from melva_core.extract.triples.corrections import CorrectedRules

    rows = []
    if stored := rules_of(Lookup.on(connection), site):
        rules = CorrectedRules.of(stored)
        for index in sorted(set(rules.indexes)):
            rule = rules.stored.rules[index]
            named = site, index, encodable(rule.relation), encodable(rule.pattern.describe())
            rows.append((*named, rule.round, stored.model, rule.origin, rule.support, rule.confidence))
    connection.execute("DELETE FROM _melva.patterns WHERE site = ?", [site])
    if rows:
        connection.executemany("INSERT INTO _melva.patterns VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)


def stored_summary(database: Path, site: str, seeded: Sequence[str]) -> Summary:
    """What each relation came to on a site. `seeded` relations are listed even if nothing was found."""
    with reading(database) as connection:
        return site_summary(connection, site, seeded)
