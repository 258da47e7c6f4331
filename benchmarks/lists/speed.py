"""The cost of finding lists, against that of parsing the page, and as the page grows."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.corpus import pages_of
from benchmarks.timing import cpu_seconds
from melva_core.analysis.groups.find import find_groups
from melva_core.document.page import Page
from melva_core.document.text_index import TextIndex


def _card(number: int) -> str:
    return (
        f'<li class="card"><a href="/{number}">Mug {number}</a><span class="price">£{number}.50</span></li>'
    )


def _each(count: int, markup: Callable[[int], str]) -> str:
    return "".join(map(markup, range(count)))


def _letters(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "abcdefghij"))


# Each gives a page of so many cards.
PAGES: dict[str, Callable[[int], str]] = {
    "one list": lambda count: f"<ul>{_each(count, _card)}</ul>",
    "spanning siblings": lambda count: _each(
        count, lambda n: f'<h3><a href="/{n}">Mug {n}</a></h3><p>£{n}</p>'
    ),
    "small unlike groups": lambda count: _each(
        count // 2, lambda n: f'<ul class="{_letters(n)}">{_card(n) * 2}</ul>'.replace("price", _letters(n))
    ),
    "deep nesting": lambda count: _each(count // 25, lambda n: f"<div>{_each(25, _card)}"),
}


def print_growth() -> None:
    for name, markup in PAGES.items():
        docs = (Page("site", "-", markup(count).encode()).document.text_index for count in (1_000, 10_000))
        small, large = (cpu_seconds(partial(_with_and_without_pattern, doc), repeats=5) for doc in docs)
        print(f"10,000 cards against 1,000, {name:22} {large / small:.1f}")


def _with_and_without_pattern(doc: TextIndex) -> None:
    doc.cache.clear()
    find_groups(doc, [group.pattern for group in find_groups(doc)[:1]])


def print_cost(corpus: Path) -> None:
    parsing = finding = 0.0
    for _, page in pages_of(corpus, "lists"):
        parsing += cpu_seconds(partial(_index, page), repeats=1)
        finding += cpu_seconds(partial(find_groups, page.document.text_index), repeats=1)
    print(f"Finding lists against parsing, styling and indexing: {finding / parsing:.2f}")


def _index(page: Page) -> TextIndex:
    return page.document.text_index
