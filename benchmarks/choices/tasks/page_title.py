"""Which element shows a page's title."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.choices.fitting import Case, Task
from benchmarks.choices.subjects import LabelledPage, labelled_pages, with_site_title
from benchmarks.corpus import letters, texts_agree
from melva_core.analysis.title import title_candidates
from melva_core.document.page import Page
from melva_core.document.text_index import TextIndex

_FOR = (
    "likeness",
    "within_stated",
    "is_lead",
    "like_address",
    "h1",
    "alone",
    "in_main",
    "is_labelled",
    "like_first",
)
_AGAINST = (
    "unlike_first",
    "links_after",
    "order",
    "one_of_many",
    "hidden",
    "in_boilerplate",
    "is_logo",
    "names_site",
    "h1_elsewhere",
    "other_is_labelled",
    "ends_stated",
    "opens_with_site",
)
_CARDS = "".join(
    f"<li><a href=/p/{n}><h3>{name}</h3></a> <b>£{n}9</b></li>"
    for n, name in enumerate(("Oak stool", "Ash bench", "Yew settle", "Fir pew"))
)
# Small pages: the `title` element, the body, and the title that it shows.
_WRITTEN = (
    ("Oak stool | Joinery", "<h1>Joinery</h1><h2>Oak stool</h2>", "Oak stool"),
    ("Oak stool | Joinery", "<header><h1>Joinery</h1></header><h3>Oak stool</h3>", "Oak stool"),
    ("Oak stool - Joinery", "<h1 class=logo>Wood</h1><p><b>Oak stool</b></p>", "Oak stool"),
    (
        "Oak stool | Joinery",
        "<h1 hidden>Your order</h1><h1>A seat on three legs</h1>",
        "A seat on three legs",
    ),
    ("Joinery", "<h1>Oak stool</h1><h2>Sizes</h2>", "Oak stool"),
    ("Joinery", "<h1>Stool</h1>", "Stool"),
    ("Record", "<h1>Town library</h1><h2>Low tide</h2><dl><dt>Title<dd>Low tide / Ivo Holt</dl>", "Low tide"),
    ("Catalogue | Record", "<h1>Our catalogue</h1><h3>Ebb</h3><p><b>Title:</b> Ebb, a novel", "Ebb"),
    (
        "Library - Item",
        "<h1>Fen library</h1><h3>Eel nets</h3><table><td>Title<td>Eel nets</table>",
        "Eel nets",
    ),
    ("Ivo Holt | Joinery", "<h1>Ivo Holt</h1><h2>Career</h2><p><b>Title:</b> Foreman", "Ivo Holt"),
    ("Joinery", f"<h1>Seats</h1>{_CARDS}", "Seats"),
    ("Oak stool | Joinery", f"<main><h1>Seats, page 2</h1>{_CARDS}</main>", "Seats, page 2"),
    ("Ash bench | Joinery", f"<h1>Elm chair</h1><p>£80</p>{_CARDS}", "Elm chair"),
    ("Shop", "<h1>Stool</h1><h2>Sizes</h2><h2>Reviews</h2>", "Stool"),
    ("", "<h1>Stool</h1>", "Stool"),
    ("", "<h1>Oak stool</h1><h2>Sizes</h2>", "Oak stool"),
    ("", "<h1>Joinery</h1><h2>Oak stool</h2>", "Oak stool"),
    ("Seats | Joinery", "<div><h1>Stools</h1></div><div><h1>Benches</h1></div>", ""),
    ("Oak stool | Joinery", "<h2>Sizes</h2>", ""),
    ("Ash bench | Joinery", "<h2>Delivery</h2>", ""),
    ("Elm chair | Joinery", "<h2>Notes</h2>", ""),
    ("Yew settle - Joinery", "<h2>Finish</h2>", ""),
    ("Seats", "<h2>Oak stool</h2><h2>Ash bench</h2><h2>Elm chair</h2>", ""),
)


def tasks(corpus: Path) -> Iterator[Task]:
    cases = [case for page in labelled_pages(corpus) for case in _cases(page)]
    for number, (stated, body, title) in enumerate(_WRITTEN):
        html = f"<title>{stated}</title>{body}{'<p>Made to order.</p>' * (number % 2)}".encode()
        doc = Page("written", "https://joinery.example/p/3", html).document.text_index
        cases.append(_case(f"written{number}", doc, [title])._replace(weight=3, is_scored=False))
    directions = dict.fromkeys(_FOR, 1) | dict.fromkeys(_AGAINST, -1)
    yield Task("page.title", cases, directions, caution=0.5, trees=60, word_penalty=3)


def _cases(page: LabelledPage) -> Iterator[Case]:
    """As it is; with no stated title, or only the site's; with its `h1` as `h2`; and with no `h1`."""
    doc = page.document.text_index
    if page.titles:
        case = _case(page.site, doc, page.titles)
        yield case._replace(weight=case.weight * (1 if page.kind == "article" else 2))  # Most are articles.
        if any(is_right for _, is_right in case.candidates):
            bare = doc.without_metadata()
            bare = replace(bare, url="page.html", by_tag={**bare.by_tag, "title": []})
            for variant in (bare, with_site_title(doc), _demoted(doc)):
                yield _case(page.site, variant, page.titles)._replace(weight=0.1, is_scored=False)
            headless = replace(doc, by_tag={**doc.by_tag, "h1": []}, cache={})
            case = _case(page.site, headless, page.titles)
            if not any(is_right for _, is_right in case.candidates):
                yield case._replace(has_answer=False, weight=0.15)
    elif (records := page.gold.get("records")) and page.gold["kind"] != "forum":
        yield _listing_case(page.site, doc, {letters(each.get("title") or "") for each in records})


def _listing_case(site: str, doc: TextIndex, cards: set[str]) -> Case:
    """The titles of its cards are wrong, and an only `h1` that a stated title echoes is right."""
    found = list(title_candidates(doc, None, False))
    own = [each for _, each in found if "h1" in each and each["alone"] and not each["hidden"]]
    right = [
        each for each in own if each["within_stated"] >= 0.5 and not (each["is_logo"] or each["names_site"])
    ]
    wrong = [each for at, each in found if "h1" not in each and letters(doc.text_of(at)) in cards]
    return Case(site, [(each, each in right) for each in (*right, *wrong)], bool(right), 1, False)


def _demoted(doc: TextIndex) -> TextIndex:
    nodes = [replace(node, tag="h2") if node.tag == "h1" else node for node in doc.nodes]
    lesser = sorted([*doc.by_tag.get("h1", ()), *doc.by_tag.get("h2", ())])
    return replace(doc, nodes=nodes, by_tag={**doc.by_tag, "h1": [], "h2": lesser}, cache={})


def _case(site: str, doc: TextIndex, titles: list[str]) -> Case:
    """Of several elements with the title, those are right that are shown, and of the highest rank."""
    found = list(title_candidates(doc, None, False))
    merits = {
        at: (
            not doc.nodes[at].hidden,
            "h1" in features,
            "plain" not in features,
            not features["in_boilerplate"],
        )
        for at, features in found
        if any(texts_agree(each, doc.text_of(at)) for each in titles)
    }
    best = max(merits.values(), default=())
    # Where no element has the title, the gold often has the `title` element's words for a good heading.
    weight = 1.0 if merits else 0.3
    return Case(site, [(features, merits.get(at) == best) for at, features in found], any(titles), weight)
