"""Finds the link to the following page of a listing or a thread.

A link must both claim to lead on, by `rel`, a word, an arrow or its number, and be borne out by its address
or its place: "Next" is also what a carousel, a calendar and an article say.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum

from melva_core.document.document import Document
from melva_core.document.text_index import TextIndex
from melva_core.pagination import labels
from melva_core.pagination.addresses import AddressStep, Move, step, step_down
from melva_core.pagination.countdown import PagerLink, descent, leads_back, may_be_mirrored
from melva_core.pagination.labels import LONGEST_LABEL, PAGER_NAME, Says, says
from melva_core.pagination.numbers import follows_current, page_numbers
from melva_core.pagination.runs import MAIN_SHARE, run_before, runs

_RIGHT, _LEFT = "›>→⟩〉❯❭▶►▸▷⇒⇨➔➜➝➞➡⟶＞˃»≫⟫》", "‹<←⟨〈❮❬◀◄◂◁⇐⇦⬅⟵＜˂«≪⟪《"
_ARROW = re.compile(rf"[\s\[(=-]*(?:[{_RIGHT}]\s*){{1,3}}[\])\ufe0f]*")
_BACK_ARROW = re.compile(rf"[\s\[(]*(?:[{_LEFT}]\s*){{1,3}}[\])=\ufe0f-]*")
_DOUBLE = re.compile(rf"[»≫⟫》«≪⟪《]|[{_RIGHT}{_LEFT}]\s*[{_RIGHT}{_LEFT}]")
_NEXT_NAME = re.compile(r"\b(?:next|nextpage|pagenext|nextlink|nextpostslink|nxt|older|forward)\b")
_ICON_NAME = re.compile("next|nxt|right|left|forward|older")
_ARROW_NAME = re.compile(r"(?:arrow|chevron|angles?|caret|arr)(?: \w+)? (?:right|forward)|right arrow")
_PREVIOUS_POSTS = re.compile("previous (?:posts|entries)", re.I)  # Some blogs' name for older ones.
_END_NAME = re.compile(r"\b(?:last|first|end)\b(?! child)")
OTHER_NAME = re.compile(
    r"carousel|slide|swiper|slick|\bowl\b|gallery|lightbox|calendar|datepicker|comments?\b"
)
_ONE_THING = re.compile(r"article|product|posting|recipe", re.I)
_TITLES = (".name", ".headline", ".title")
_MOST_CLAIMS = 500  # Links that are looked at closely, of which half are at either end of the page.


class LinkClaim(IntEnum):
    """How plainly a link says that it leads to the next page."""

    NONE = 0
    HINT = 1  # "»", which is as often the last page; "More"; "Next" among words that we do not know.
    ARROW = 2
    NEXT = 3  # The word, a class or `rel`.
    NUMBER = 4
    NEXT_PAGE = 5  # Also "Older posts".


def next_page(document: Document) -> str | None:
    """Its absolute address, or for a file the path of the file that it names."""
    links = _pager_links(document)
    claimed = [
        (each, claim)
        for each in links
        if (claim := claim_of(document, each.node) if each.number is None else LinkClaim.NUMBER)
    ]
    upward = _claims(document, claimed, step)
    downward = {
        url: claims
        for url, claims in _claims(document, claimed, step_down).items()
        if any(_may_count_down(document, each) for each in links if each.url == url)
        and not any(leads_back(document, each) for each in links if each.url == url)
    }
    if bar := descent(document, links):
        is_worded = any(_is_worded(claims) for url, claims in upward.items() if url != bar.lower)
        is_agreed = _is_worded(downward.get(bar.lower or "", set()))
        if is_agreed or not (is_worded or may_be_mirrored(document, links)):
            if bar.lower:
                return bar.lower
            upward.pop(bar.higher or "", None)
    return _likeliest(document, upward) or _likeliest(document, downward)


def _pager_links(document: Document) -> list[PagerLink]:
    doc = document.text_index
    candidates = list(_candidates(doc))
    if len(candidates) > _MOST_CLAIMS:
        del candidates[_MOST_CLAIMS // 2 : -_MOST_CLAIMS // 2]
    return [
        PagerLink(link, document.resolve(href).partition("#")[0], numbers[0] if numbers else None)
        for link, numbers in candidates
        if (href := doc.nodes[link].attributes["href"].strip())
        and not href.startswith("#")
        and not labels.is_disabled(doc, link)
    ]


def _claims(
    document: Document,
    claimed: Sequence[tuple[PagerLink, LinkClaim]],
    way: Callable[[str, str], AddressStep | None],
) -> dict[str, set[LinkClaim]]:
    """By address, the claims that are borne out if the listing's addresses go this way."""
    claims: dict[str, set[LinkClaim]] = defaultdict(set)
    for (link, url, number), claim in claimed:
        move = way(document.url, url)
        if move is None or move.move is Move.STAYS:
            continue
        is_next = number is None or follows_current(document, link, number, move)
        if is_next and _is_borne_out(document.text_index, link, claim, move):
            claims[url].add(claim)
    return claims


def _likeliest(document: Document, claims: dict[str, set[LinkClaim]]) -> str | None:
    def weight(url: str) -> tuple[bool, bool, int]:
        move = step(document.url, url)
        bonus = 2 * move.is_same_listing + 2 * (move.move is Move.PAGES)
        # Where pages count down, the first one's next link skips, and its "»" leads to page 1.
        return max(claims[url]) > LinkClaim.HINT, not move.skips, sum(claims[url]) + bonus

    return max(claims, key=weight, default=None)


def _is_worded(claims: set[LinkClaim]) -> bool:
    return bool(claims - {LinkClaim.NUMBER, LinkClaim.HINT})


def _may_count_down(document: Document, link: PagerLink) -> bool:
    """Whether it plainly turns a page. A blog's "Next entries", or its class `next`, leads to newer ones."""
    doc = document.text_index
    move = step_down(document.url, link.url)
    if (
        move
        and move.move is Move.COUNTS
        and not (_is_in_pager(doc, link.node) or ends_listing(doc, link.node))
    ):
        return False
    said = [says(label) for label in labels.labels(doc, link.node) if len(label) <= LONGEST_LABEL]
    if link.number is not None or any(Says.OLDER in each for each in said):
        return True
    is_plain = not any(each & (Says.RECORDS | Says.UNKNOWN) for each in said)
    return is_plain and claim_of(document, link.node) > LinkClaim.HINT


def _candidates(doc: TextIndex) -> Iterator[tuple[int, tuple[int, int] | None]]:
    """The links that are worth a closer look, each with its page numbers if it has any."""
    nodes, texts = doc.nodes, doc.text_nodes
    for link in doc.by_tag.get("link", ()):
        if "href" in nodes[link].attributes and _has_rel_next(doc, link):
            yield link, None
    for link in doc.by_tag.get("a", ()):
        node = nodes[link]
        stated, count = node.attributes, node.end - node.start
        if count > 3 or "href" not in stated:
            continue
        text = (
            texts[node.start].text if count == 1 else " ".join([t.text for t in texts[node.start : node.end]])
        )
        if len(text) > LONGEST_LABEL:
            continue
        if labels.may_lead_on(text):
            yield link, page_numbers(text)
            continue
        outer = nodes[node.parent].attributes
        marks = stated.get("class", "") + stated.get("rel", "") + outer.get("class", "")
        if "next" in marks.lower() or _may_be_arrow(doc, link, text):
            yield link, None


def _may_be_arrow(doc: TextIndex, link: int, text: str) -> bool:
    if len(text) > 1:  # An icon font draws a name such as `chevron_right`.
        return "_" in text and bool(_ICON_NAME.search(text))
    for part in labels.parts(doc, link):
        for name, value in part.attributes.items():
            if name in labels.LABELS:
                if len(value) <= LONGEST_LABEL and labels.may_lead_on(value):
                    return True
            elif name in ("class", "id", "src", "data-icon") and _ICON_NAME.search(value[-80:].lower()):
                return True
    return part.tag == "use"


def _has_rel_next(doc: TextIndex, link: int) -> bool:
    return "next" in doc.nodes[link].attributes.get("rel", "").lower().split()


def claim_of(document: Document, link: int) -> LinkClaim:
    doc = document.text_index
    stated = labels.labels(doc, link)
    said = [says(label) for label in stated if len(label) <= LONGEST_LABEL]
    by_words = max(map(_claim_of_words, said), default=LinkClaim.NONE)
    if by_words is LinkClaim.NEXT_PAGE:
        return by_words
    if any(map(_PREVIOUS_POSTS.search, stated)):
        return LinkClaim.HINT
    if any(each & (Says.THINGS | Says.PREVIOUS | Says.ENDS) and Says.UNKNOWN not in each for each in said):
        return LinkClaim.NONE
    if by_words is LinkClaim.NEXT or _has_rel_next(doc, link):
        return LinkClaim.NEXT
    names = labels.names([*labels.parts(doc, link), *labels.wrappers(doc, link)])
    if _NEXT_NAME.search(names):
        return LinkClaim.NEXT
    if _END_NAME.search(names) or "prev" in names:
        return LinkClaim.NONE
    return by_words or _claim_of_arrow(document, link, stated, names)


def _claim_of_words(said: Says) -> LinkClaim:
    if said & (Says.NEXT | Says.OLDER) and not said & (Says.THINGS | Says.PREVIOUS | Says.ENDS):
        if Says.UNKNOWN in said:
            return LinkClaim.HINT
        if said & (Says.PAGE | Says.RECORDS):
            # "Ältere Artikel" are several, but "Nächster Artikel" is one.
            return LinkClaim.NEXT_PAGE if said & (Says.PAGE | Says.OLDER) else LinkClaim.NEXT
        return LinkClaim.NEXT
    return LinkClaim.HINT if Says.MORE in said and not said & Says.THINGS else LinkClaim.NONE


def _claim_of_arrow(document: Document, link: int, stated: list[str], names: str) -> LinkClaim:
    arrows = [label for label in stated if _ARROW.fullmatch(label)]
    ligatures = [label.replace("_", " ") for label in stated if "_" in label]
    if not ligatures and not arrows and any(Says.UNKNOWN in says(label) for label in stated):
        return LinkClaim.NONE  # The icon only adorns its words.
    names = " ".join([names, *ligatures])
    if labels.is_right_to_left(document, link):  # Sites mirror their arrows or not, so the address decides.
        is_arrow = arrows or any(map(_BACK_ARROW.fullmatch, stated)) or _ICON_NAME.search(names)
        return LinkClaim.HINT if is_arrow else LinkClaim.NONE
    if arrows:
        return LinkClaim.HINT if _DOUBLE.search(arrows[0]) else LinkClaim.ARROW
    if _ARROW_NAME.search(names):
        return LinkClaim.HINT if "double" in names or "angles" in names else LinkClaim.ARROW
    return LinkClaim.NONE


def _is_borne_out(doc: TextIndex, link: int, claim: LinkClaim, move: AddressStep) -> bool:
    """Whether the link's address and place support its claim. The weaker that is, the more they must."""
    if move.move is Move.STRAYS:
        return claim is LinkClaim.NEXT_PAGE
    around = labels.names_around(doc, link, 4)
    in_pager = _is_in_pager(doc, link)
    is_paged = move.move is Move.PAGES
    if claim is LinkClaim.HINT:
        return is_paged and not move.skips and (move.is_same_listing or in_pager or ends_listing(doc, link))
    if is_paged and (move.is_same_listing or in_pager or claim >= LinkClaim.NEXT):
        return move.is_same_listing or in_pager or not OTHER_NAME.search(around)
    if OTHER_NAME.search(around):
        return False
    if claim is LinkClaim.NEXT_PAGE or (move.move is Move.APPENDS and (in_pager or claim >= LinkClaim.NEXT)):
        return True
    if claim is LinkClaim.NUMBER:
        return move.move is Move.COUNTS or bool(PAGER_NAME.search(around)) or ends_listing(doc, link)
    if _is_beside_numbers(doc, link) and move.move is Move.COUNTS:
        return True
    if _names_another_page(doc, link) or is_about_one_thing(doc):
        return False
    if move.move is Move.UNKNOWN:
        return ends_listing(doc, link)
    # Products and chapters are numbered too. Such a page has a heading, and no list that fills it.
    return any(run.share >= MAIN_SHARE for run in runs(doc)) or not {"h1", "article"} & doc.by_tag.keys()


def _is_in_pager(doc: TextIndex, link: int) -> bool:
    return bool(PAGER_NAME.search(labels.names_around(doc, link, 4))) or _is_beside_numbers(doc, link)


def _is_beside_numbers(doc: TextIndex, link: int) -> bool:
    node = doc.nodes[link]
    near = doc.text_nodes[max(node.start - 4, 0) : node.end + 3]
    return sum(each.text.isdecimal() for each in near) >= 2


def ends_listing(doc: TextIndex, link: int) -> bool:
    run = run_before(doc, link)
    return run is not None and run.share >= MAIN_SHARE


def _names_another_page(doc: TextIndex, link: int) -> bool:
    """Whether it bears a title, as links to the next article or chapter do."""
    return any(says(label) & (Says.UNKNOWN | Says.THINGS) for label in labels.labels(doc, link))


def is_about_one_thing(doc: TextIndex) -> bool:
    """Whether Open Graph or JSON-LD says so. Some listings do too, so it only tips a weak case."""
    metas = (doc.nodes[each].attributes for each in doc.by_tag.get("meta", ()))
    kinds = {meta.get("content", "") for meta in metas if meta.get("property") == "og:type"}
    described = Counter(each.path for each in doc.data if each.path.count(".") == 1)
    kinds |= {path.partition(".")[0] for path, n in described.items() if n == 1 and path.endswith(_TITLES)}
    return any(map(_ONE_THING.search, kinds))
