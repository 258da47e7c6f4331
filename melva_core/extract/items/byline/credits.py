"""An item's author and date."""

from collections.abc import Iterator

from melva_core.document.opengraph import read_opengraph
from melva_core.document.structured_data import Thing
from melva_core.extract.facts import Fact, Facts
from melva_core.extract.items.byline.author import shown_author
from melva_core.extract.items.byline.date import shown_date
from melva_core.extract.items.byline.place import BylineArea
from melva_core.extract.items.choose import Subject
from melva_core.extract.items.embedded import embedded_article
from melva_core.extract.items.kinds import PAGE_TYPES
from melva_core.extract.items.naming import Naming
from melva_core.extract.items.stated import stated_authors, stated_day


def read_credits(naming: Naming, subject: Subject, nodes: list[Thing], title: Fact | None) -> Facts:
    """The author and the date: by the subject's metadata, by the page's, as shown, or by its scripts."""
    kind, language = subject.kind, naming.document.locale
    if not kind.has_byline:
        own = {"author": next(stated_authors(kind, subject.nodes), None)}
        own["date"] = stated_day(kind.date, subject.nodes, language)
        return {key: fact for key, fact in own.items() if fact}

    sources = [*subject.nodes, *_of_page(naming, nodes)]
    authors = list(stated_authors(kind, sources))
    author = next((each for each in authors if not all(map(naming.is_site, each.value))), None)
    date = stated_day(kind.date[:1], sources, language)
    for other in authors:  # A plug-in that knows of one author gives the first.
        if author and other.origin != "opengraph" and set(author.value) < set(other.value):
            author = other
    if not (author and date) and naming.heading is not None:
        place = BylineArea(naming, naming.heading)
        author, date = author or shown_author(place), date or shown_date(place)
    date = date or stated_day(kind.date[1:], sources, language)
    if not date and title and (embedded := embedded_article(naming.document, str(title.value))):
        date = (day := stated_day(kind.date, [embedded], language)) and day._replace(origin="embedded")
        author = author or next(
            (each._replace(origin="embedded") for each in stated_authors(kind, [embedded])), None
        )
    # A site signs some articles itself. But in a `meta` tag, its name stands on every page.
    author = author or next((each for each in authors if each.origin != "opengraph"), None)
    return {key: fact for key, fact in (("author", author), ("date", date)) if fact}


def _of_page(naming: Naming, nodes: list[Thing]) -> Iterator[Thing]:
    """The metadata of the page as a whole."""
    yield read_opengraph(naming.doc)
    yield from (
        node for node in nodes if node.syntax == "json-ld" and PAGE_TYPES.intersection(node.type_names)
    )
    # Outside any item, several values of a property are those of teasers or comments.
    for node in nodes:
        if node.syntax == "microdata" and (not node.types or PAGE_TYPES.intersection(node.type_names)):
            single = {name: values for name, values in node.properties.items() if len(values) == 1}
            yield Thing(None, properties=single, syntax=node.syntax)
