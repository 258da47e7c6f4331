"""A product's price, learnt from pages as they are, and again with their metadata hidden."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from benchmarks.choices.fitting import Case, Task
from benchmarks.choices.folds import site_of
from benchmarks.choices.subjects import seeded_pages
from benchmarks.corpus import pages_of
from benchmarks.items.written_products import written_products
from melva_core.analysis.title import find_title
from melva_core.document.document import Document
from melva_core.extract.items.choose import choose, described
from melva_core.extract.items.naming import Naming
from melva_core.extract.items.products.area import Area
from melva_core.extract.items.products.offers import Offer, open_graph_offer, read_offers
from melva_core.extract.items.products.price import price_candidates
from melva_core.extract.items.products.price_tags import PriceTag, find_price_tags
from melva_core.values.money import find_money

_WRITTEN, _OF_A_SITE = 800, 6
# The features that can only speak for a candidate, and those that can only speak against.
_FOR = "is_named size has_old is_stated shown_elsewhere"
_AGAINST = """is_wordy is_bare steps before_heading rivals_before rival_is_named rival_has_old
    is_replaced lacks_tax other_is_stated other_is_borne_out weak_against_stated in_later_section
    has_rival"""


class Priced(NamedTuple):
    site: str
    document: Document
    prices: list[Decimal]  # Any of them is right.
    is_scored: bool = True


def tasks(corpus: Path) -> Iterable[Task]:
    return tasks_of([*priced_pages(corpus), *older_shops(corpus), *written()])


def tasks_of(pages: Iterable[Priced]) -> Iterator[Task]:
    directions = dict.fromkeys(_FOR.split(), 1) | dict.fromkeys(_AGAINST.split(), -1)
    cases = [case for page in pages for case in cases_of(page)]
    yield Task(
        "items.price", cases, directions, caution=2.0, least=0.45, trees=40, penalty=0.3, word_penalty=3.0
    )


def priced_pages(corpus: Path) -> Iterator[Priced]:
    for name in ("open", "subjects", "products"):
        for gold, page in pages_of(corpus, name):
            if (prices := gold.get("item", gold).get("price")) is not None:
                yield Priced(site_of(page.url), page.document, amounts(prices, is_plain=name != "subjects"))


def amounts(prices: list[str], is_plain: bool) -> list[Decimal]:
    return (
        [*map(Decimal, prices)]
        if is_plain
        else [money.value for each in prices for money in find_money(each)]
    )


def older_shops(corpus: Path) -> Iterator[Priced]:
    for _, page, values in seeded_pages(corpus, "camera", _OF_A_SITE):
        yield Priced(page.site, page.document, amounts(values.get("price", []), is_plain=False))


def written() -> Iterator[Priced]:
    return (
        Priced(page.site, page.document, [price], is_scored=False)
        for page, price in written_products(_WRITTEN)
    )


def cases_of(page: Priced) -> Iterator[Case]:
    document, nodes = page.document, described(page.document)
    if (heading := find_title(document.text_index)) is None:
        return
    subject = choose(Naming(document, nodes), 0.0)
    node = subject and next((each for each in subject.nodes if each.values("offers")), None)
    offers = [*(read_offers(document, node, node.syntax) if node else ()), open_graph_offer(document)]
    area = Area(document.text_index, heading)
    tags = find_price_tags(area)

    def case(shown: list[PriceTag], stated: list[Offer], weight: float) -> Case:
        found = price_candidates(area, shown, stated, document.locale)
        labelled = [
            (features, Decimal(str(facts["price"].value)) in page.prices) for facts, features in found
        ]
        return Case(page.site, labelled, bool(page.prices), weight, is_scored=False)

    if not page.is_scored:
        yield case(tags, offers, 0.4)
        return
    yield case(tags, offers, 1.0)._replace(is_scored=True)
    if any(each.price for each in offers):
        yield case(tags, [], 1.0)
    # Few labelled pages have no price, so they are also learnt from with theirs taken out.
    others = [tag for tag in tags if tag.money.value not in page.prices]
    yield case(others, [], 0.5)._replace(has_answer=False)
