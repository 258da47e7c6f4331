"""An article's author and date, learnt from pages as they are, and again with their metadata hidden."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.choices.fitting import Case, Task
from benchmarks.choices.folds import site_of
from benchmarks.choices.subjects import seeded_pages
from benchmarks.corpus import pages_of
from benchmarks.items.written_articles import written_articles
from melva_core.analysis.title import tokens
from melva_core.document.document import Document
from melva_core.extract.facts import Fact
from melva_core.extract.items.byline.author import author_candidates
from melva_core.extract.items.byline.date import DAY, date_candidates
from melva_core.extract.items.byline.metadata import sources_of
from melva_core.extract.items.byline.place import BylineArea
from melva_core.extract.items.choose import choose, described
from melva_core.extract.items.naming import Naming
from melva_core.scoring.scorer import Features

_WRITTEN = 1000
# The features that can only speak for a candidate, and those that can only speak against.
_FOR = """is_close named_author within_author times_stated signs_close is_labelled links_author by_date
    is_unrivalled is_full_name before_role says_published named_date in_address is_spelt_out"""
_AGAINST = """steps prose_between in_credit in_frame in_site_frame in_comments in_related
    in_later_section ends_sentence other_is_stated other_is_signed is_part common_words goes_on says_term
    after_change others_shown like_others is_post"""


class Labelled(NamedTuple):
    site: str
    document: Document
    author: str | None  # Empty if the page names none, and None if that is not known.
    date: str | None
    is_written: bool = False


def tasks(corpus: Path) -> Iterable[Task]:
    return tasks_of(labelled_pages(corpus))


def tasks_of(pages: Iterable[Labelled]) -> Iterator[Task]:
    cases: dict[str, list[Case]] = {"author": [], "date": []}
    for page in pages:
        for key, case in cases_of(page):
            cases[key].append(case)
    directions = dict.fromkeys(_FOR.split(), 1) | dict.fromkeys(_AGAINST.split(), -1)
    for key, own in cases.items():
        yield Task(f"items.{key}", own, directions, caution=1.5, penalty=0.5, word_penalty=6.0)


def labelled_pages(corpus: Path) -> Iterator[Labelled]:
    for gold, page in pages_of(corpus, "open"):
        if gold["is"] == "article":
            item = gold["item"]
            yield Labelled(site_of(page.url), page.document, item["author"] or "", item["date"] or "")
    for gold, page in pages_of(corpus, "articles"):
        yield Labelled(
            site_of(page.url), page.document, ", ".join(gold["author"]) or None, gold["date"] or None
        )
    yield from recipes(corpus)
    yield from written()


def recipes(corpus: Path) -> Iterator[Labelled]:
    """A page of each site. Many are not in English."""
    for _, page, values in seeded_pages(corpus, "recipe", 1):
        yield Labelled(page.site, page.document, ", ".join(values.get("author", ())) or None, None)


def written() -> Iterator[Labelled]:
    for page, author, date in written_articles(_WRITTEN):
        yield Labelled(page.site, page.document, author or "", date or "", is_written=True)


def cases_of(page: Labelled) -> Iterator[tuple[str, Case]]:
    naming = Naming(page.document, described(page.document))
    subject = choose(naming, 0.0)
    own = subject.nodes if subject and subject.kind.has_byline else []
    area, sources = BylineArea(naming), sources_of(naming, own, naming.heading_text)
    for key, find in (("author", author_candidates), ("date", date_candidates)):
        wanted, whole = getattr(page, key), find(area, sources)
        is_stated = any(fact.origin != "shown" for fact, _ in whole)
        if page.is_written:
            yield key, _case(page, whole, wanted)
            continue
        names_one = any(
            f.origin != "shown" and not (own.get("of_tags") and own.get("is_site")) for f, own in whole
        )
        if wanted is None or (names_one and not wanted):
            continue  # The gold often lacks what only the metadata states.
        case = _case(page, whole, wanted)._replace(is_scored=True)
        if key == "date" and is_stated and not any(is_right for _, is_right in case.candidates):
            # The gold is the date of the last change, which is not to be learnt.
            yield key, case._replace(weight=0)
        else:
            yield key, case
            if is_stated:
                yield key, _case(page, find(area, []), wanted)
        if key == "author" and any(is_right for _, is_right in case.candidates):
            yield key, _case(page, find(_unsigned(naming, wanted), []), "")._replace(weight=0.5)


def _unsigned(naming: Naming, author: str) -> BylineArea:
    """The page without its author's name, so that only those of teasers and comments are left."""
    area, own = BylineArea(naming), set(tokens(author))
    area.texts = [at for at in area.texts if own.isdisjoint(tokens(area.doc.text_nodes[at].text))]
    return area


def _case(page: Labelled, candidates: list[tuple[Fact, Features]], wanted: str) -> Case:
    overlaps = [_overlap(fact, wanted) for fact, _ in candidates]
    least = max([0.4, *overlaps])
    labelled = [(features, each >= least) for (_, features), each in zip(candidates, overlaps, strict=True)]
    return Case(page.site, labelled, bool(wanted), is_scored=False)


def _overlap(fact: Fact, wanted: str) -> float:
    """Of a date, whether it is that day. Of names, the share of words that both have."""
    if isinstance(fact.value, str):
        return float(bool(wanted) and fact.value[:DAY] == wanted)
    own, theirs = set(tokens(" ".join(fact.value))) - {"and"}, set(tokens(wanted)) - {"and"}
    return len(own & theirs) / max(len(own | theirs), 1)
