"""Which text is an item's title, and which is its telephone number, address, location or price."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.choices.fitting import Case, Task
from benchmarks.choices.subjects import LabelledPage, labelled_pages, with_site_title
from benchmarks.corpus import texts_agree
from melva_core.extract.facts import Fact
from melva_core.extract.items.choose import choose, described
from melva_core.extract.items.naming import Naming
from melva_core.extract.items.products.area import Area
from melva_core.extract.items.stated import stated_facts
from melva_core.extract.items.titles import title_choices
from melva_core.extract.items.unlabelled import fact_candidates
from melva_core.values.prices import first_amount

# The gold lacks what is unknown too. These are fields that a kind of thing does not have.
_NEVER = {
    "job": ("price", "telephone", "genre"),
    "place": ("price", "genre", "department", "location"),
    "book": ("telephone", "address", "location", "department"),
    "film": ("telephone", "address", "department"),
    "property": ("genre", "department"),
}
_FOR = ("named", "labelled", "dialled", "bare")
_AGAINST = ("distance", "order", "elsewhere", "in_boilerplate")


def tasks(corpus: Path) -> Iterator[Task]:
    titles, facts = [], []
    for page in labelled_pages(corpus):
        naming = Naming(page.document, described(page.document))
        if page.titles:
            subject = choose(naming, 0)
            name = stated_facts(naming, subject).get("title") if subject else None
            titles.append(_title_case(page, naming, name))
            if page.kind != "article" and any(is_right for _, is_right in titles[-1].candidates):
                untitled = Naming(page.document, [])
                untitled.doc = with_site_title(naming.doc)
                titles.append(_title_case(page, untitled, None)._replace(weight=0.3, is_scored=False))
        if page.kind == "thing" and "item" in page.gold and naming.heading is not None:
            facts += _fact_cases(page, Area(naming.doc, naming.heading))
    yield Task(
        "items.title", titles, {"name": 1, "sureness": 1, "doubt": -1, "cut_short": -1}, caution=1.5, trees=20
    )
    sizes = Counter(case.site for case in facts)
    facts = [case._replace(weight=min(1, 3 / sizes[case.site])) for case in facts]
    directions = dict.fromkeys(_FOR, 1) | dict.fromkeys(_AGAINST, -1)
    yield Task("items.fact", facts, directions, caution=2, trees=0, penalty=0.3, word_penalty=0.5)


def _title_case(page: LabelledPage, naming: Naming, name: Fact | None) -> Case:
    choices = [
        (features, any(texts_agree(each, str(fact.value)) for each in page.titles))
        for fact, features in title_choices(naming, name, page.kind == "article")
    ]
    return Case(page.site, choices, True)


def _fact_cases(page: LabelledPage, area: Area) -> Iterator[Case]:
    for field, found in fact_candidates(area, page.document.locale).items():
        wanted = page.gold["item"].get("phone" if field == "telephone" else field, [])
        if wanted or field in _NEVER.get(page.gold["kind"], ()):
            own = [
                (each, any(_agree(field, want, str(fact.value)) for want in wanted)) for fact, each in found
            ]
            yield Case(page.site, own, bool(wanted))


def _agree(field: str, want: str, got: str) -> bool:
    return first_amount(want) == first_amount(got) if field == "price" else texts_agree(want, got)
