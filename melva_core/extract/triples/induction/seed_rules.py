"""Round 0: the seeds become the first rules of their sites."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from melva_core.analysis.spans import Found, text_at
from melva_core.analysis.teasers import is_listing
from melva_core.analysis.text_keys import label_key, name_similarity, trimmed, value_key
from melva_core.errors import Problem
from melva_core.extract.triples.induction.expecting import expectation_of
from melva_core.extract.triples.induction.matching import nearest_text, occurrences
from melva_core.extract.triples.induction.selection import SeedPlaces, Trial, induce
from melva_core.extract.triples.model import Seed
from melva_core.extract.triples.patterns.expectation import Expectation
from melva_core.extract.triples.patterns.labels import label_of, site_labels
from melva_core.extract.triples.patterns.rules import Rule, SiteRules, guards
from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.extract.triples.patterns.templates import exemplars, signature_around
from melva_core.extract.triples.seeds_file import page_key

Placed = dict[SeedPlaces, Seed]


def place_seeds(
    samples: Sequence[SiteSample], seeds: Sequence[Seed]
) -> tuple[dict[str, dict[str, Placed]], list[Problem]]:
    """The seeds that stand on their pages, by site and relation, and a notice for each other one."""
    pages = {page_key(doc.url): (sample, page) for sample in samples for page, doc in enumerate(sample.docs)}
    unreadable = {page_key(url): cause for sample in samples for url, cause in sample.unreadable.items()}
    placed: dict[str, dict[str, Placed]] = defaultdict(lambda: defaultdict(dict))
    problems = []
    for seed in seeds:
        home = _likeliest_page(samples, seed) if seed.page is None else pages.get(seed.page)
        if home is None:
            if seed.page is None:
                why = "is on none of the pages"
            elif seed.page in unreadable:
                why = f"is for a page that cannot be read: {unreadable[seed.page]}"
            else:
                why = "is for a page that is not among the sources"
            problems.append(seed_notice("", seed, f'"{seed.value}" {why}'))
            continue
        sample, page = home
        doc = sample.docs[page]
        if found := occurrences(doc, seed.value):
            texts = [trimmed(text_at(doc, span)[slice(*part or (None,))]) for span, part in found]
            example = SeedPlaces(page, seed.value, frozenset(map(value_key, texts)), texts[0])
            placed[sample.site][seed.relation].setdefault(example, seed)
        else:
            nearest = nearest_text(doc, seed.value)
            hint = f'the nearest text is "{nearest}"' if nearest else "the page has no text like it"
            problems.append(seed_notice(sample.site, seed, f'"{seed.value}" is not on the page; {hint}'))
    return placed, problems


def first_rules(sample: SiteSample, placed: dict[str, Placed]) -> tuple[SiteRules, list[Problem]]:
    """A site's rules from its seeds, and a notice for each seed that they do not bear out."""
    rules: list[Rule] = []
    problems: list[Problem] = []
    pages = sorted({example.page for examples in placed.values() for example in examples})
    no_listings = not any(is_listing(sample.docs[page]) for page in pages)
    chosen: dict[str, Trial] = {}
    taken: set[tuple[int, int]] = set()
    for relation, examples in placed.items():
        claimed = {
            (e.page, key)
            for other, each in placed.items()
            if other != relation
            for e in each
            for key in e.keys
        }
        trials = induce(sample, relation, list(examples), claimed, taken)
        if trials:
            seeded = _seeded(sample, trials)
            found = {
                (e.page, value_key(each.text)): (sample.docs[e.page], each)
                for trial in trials
                for e in trial.hits
                for each in trial.pattern.find(sample.docs[e.page])
            }
            expected = expectation_of(
                relation,
                [(sample.docs[page], each) for page, each in seeded],
                list(found.values()),
                no_listings,
            )
            rules += _rules_of(sample, relation, trials, examples, expected)
            taken |= {(page, each.span.start) for page, each in seeded if each.span.is_text}
            chosen[relation] = trials[0]
        problems += _disagreements(sample, relation, trials, examples)
    problems += _ambiguities(sample, placed, chosen)
    signatures = []
    for page in pages:
        doc = sample.docs[page]
        spans = [found.span for rule in rules for found in rule.pattern.find(doc)[:1]]
        signatures.append(signature_around(sample, doc, spans))
    values = {label_key(example.value) for examples in placed.values() for example in examples}
    return SiteRules(tuple(rules), (exemplars(signatures),), site_labels(sample) - values), problems


def _seeded(sample: SiteSample, trials: list[Trial]) -> list[tuple[int, Found]]:
    """The page and the value of each example that the patterns explain."""
    return [
        (example.page, found)
        for trial in trials
        for example in trial.hits
        for found in trial.pattern.find(sample.docs[example.page])
        if value_key(found.text) in example.keys
    ]


def _ambiguities(
    sample: SiteSample, placed: dict[str, Placed], chosen: dict[str, Trial]
) -> Iterator[Problem]:
    """A notice for two relations with the same seeds, whose patterns could as well be the other way round."""
    for (one, first), (other, second) in combinations(chosen.items(), 2):
        if first.hits != second.hits:
            continue
        own, crossed = (
            sum(
                name_similarity(name, trial.pattern.describe())
                for name, trial in zip(names, (first, second), strict=True)
            )
            for names in ((one, other), (other, one))
        )
        pairs = (
            ({value_key(f.text) for f in t.pattern.find(doc)} for t in (first, second)) for doc in sample.docs
        )
        if own <= crossed and any(a != b for a, b in pairs):
            seed = min((placed[other][example] for example in second.hits), key=lambda seed: seed.line)
            yield seed_notice(
                sample.site,
                seed,
                f'"{seed.value}" is ambiguous: it is both {one} and {other}. {one} was taken to stand at'
                f" [{first.pattern.describe()}] and {other} at [{second.pattern.describe()}]."
                " Add seeds from a page where the two differ",
            )


def _is_exception(trial: Trial, trials: list[Trial]) -> bool:
    """Whether a pattern would put a wrong value beside the right one on the other seed pages."""
    return trial is not trials[0] and trial.strays >= len(trial.hits - trials[0].hits)


def _rules_of(
    sample: SiteSample, relation: str, trials: list[Trial], examples: Placed, expected: Expectation
) -> Iterator[Rule]:
    values = [example.text for example in examples]
    for trial in trials:
        checks = guards(trial.pattern, values)
        if _is_exception(trial, trials):
            for page in sorted({example.page for example in trial.hits - trials[0].hits}):
                here = [other for other in trials if any(example.page == page for example in other.hits)]
                key = page_key(sample.docs[page].url)
                yield from (Rule(relation, other.pattern, "seed", 0, 1, 1.0, page=key) for other in here)
            continue
        support = sum(bool(trial.pattern.find(doc)) for doc in sample.docs)
        # Laplace's rule, with a label counted as much as several agreeing examples.
        agreeing = len(trial.hits) + 6 * max(min(trial.score, 2.0), 0.0)
        confidence = round((agreeing + 1) / (agreeing + trial.strays + 2), 3)
        yield Rule(relation, trial.pattern, "seed", 0, support, confidence, expectation=expected, **checks)


def _disagreements(
    sample: SiteSample, relation: str, trials: list[Trial], examples: Placed
) -> Iterator[Problem]:
    explained = {example for trial in trials for example in trial.hits}
    for example, seed in examples.items():
        trial = next((trial for trial in trials if example in trial.hits), None)
        if example not in explained or trial is None:
            yield seed_notice(
                sample.site, seed, f'"{seed.value}" is on the page, but no pattern of {relation} fits it'
            )
        elif _is_exception(trial, trials):
            lines = ", ".join(map(str, sorted(examples[other].line for other in trials[0].hits)[:5]))
            yield seed_notice(
                sample.site,
                seed,
                f'"{seed.value}" contradicts line {lines}: it stands at [{trial.pattern.describe()}],'
                f" but {relation} there at [{trials[0].pattern.describe()}]."
                " It counts for its own page alone",
            )


def _likeliest_page(samples: Sequence[SiteSample], seed: Seed) -> tuple[SiteSample, int] | None:
    """The page where the value is a heading or has a label, rather than a link in some list."""
    scores = []
    for sample in samples:
        for page, doc in enumerate(sample.docs):
            for span, part in occurrences(doc, seed.value):
                label = label_of(sample, doc, span)
                tags = doc.tags(span.node, 3)
                beside = bool(label and label.firm and label.anchor.how != "column")
                score = (
                    2 * (part is None) + 3 * ("h1" in tags) + 2 * beside + ("title" in tags) - ("a" in tags)
                )
                scores.append((score, sample, page))
    return max(scores, key=lambda found: found[0])[1:] if scores else None


def seed_notice(site: str, seed: Seed, message: str) -> Problem:
    return Problem(
        site, seed.page or seed.file, "seeds", f"{seed.file}, line {seed.line}: {message}", failure=False
    )
