"""Chooses an item's author and date."""

from melva_core.extract.facts import Fact, Facts
from melva_core.extract.items.byline.author import author_candidates
from melva_core.extract.items.byline.date import DAY, date_candidates
from melva_core.extract.items.byline.metadata import sources_of, stated_authors
from melva_core.extract.items.byline.place import BylineArea
from melva_core.extract.items.choose import Subject
from melva_core.extract.items.naming import Naming
from melva_core.extract.items.stated import stated_day
from melva_core.scoring.shipped import scorer_of


def read_credits(naming: Naming, subject: Subject, title: Fact | None) -> Facts:
    """A type that has no byline takes them from its own metadata alone."""
    kind = subject.kind
    if kind.has_byline:
        area = BylineArea(naming)
        sources = sources_of(naming, subject.nodes, str(title.value) if title else "")
        authors, dates = author_candidates(area, sources), date_candidates(area, sources)
        signed, dated = scorer_of("items.author").choose(authors), scorer_of("items.date").choose(dates)
        # Metadata comes first among the candidates, and has the time of day.
        author = next((each for each, _ in authors if signed and each.value == signed.candidate.value), None)
        day = dated and dated.candidate.value[:DAY]
        date = next((each for each, _ in dates if day and each.value[:DAY] == day), None)
    else:
        author = next(
            filter(None, (stated_authors(each, naming, kind.author) for each in subject.nodes)), None
        )
        date = stated_day(kind.date, subject.nodes, naming.document.locale)
    return {key: fact for key, fact in (("author", author), ("date", date)) if fact}


def shown_date(naming: Naming) -> Fact | None:
    """The date by a thing's heading. That of the `meta` tags is the page's, not the thing's."""
    dated = scorer_of("items.date").choose(date_candidates(BylineArea(naming), []))
    return dated.candidate if dated and dated.candidate.value else None
