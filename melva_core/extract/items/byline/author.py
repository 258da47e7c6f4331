"""The candidates for an article's author: the names that its metadata states, and those that it shows."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import islice
from math import log1p
from typing import NamedTuple

from melva_core.analysis.title import tokens
from melva_core.extract.facts import Fact
from melva_core.extract.items import vocabulary
from melva_core.extract.items.byline.metadata import BylineSource, stated_authors
from melva_core.extract.items.byline.place import LINE, BylineArea
from melva_core.extract.items.names import after_label, by_role, is_name, shown_names, split_at_label
from melva_core.scoring.scorer import Features
from melva_core.values.date_mentions import is_date
from melva_core.values.dates import find_days
from melva_core.values.lexicon import Phrases
from melva_core.values.locales import date_fillers, find_locale

_SIGNS = Phrases("byline.by", "byline.author", "byline.role")
_JOINS = frozenset({"", *vocabulary.AND})
_APART = 4  # Texts from one author to the next, past a role and an address.
_READ = 30  # Long texts whose words tell a common word from a name.


class _Signature(NamedTuple):
    """Names in a text."""

    names: list[str]
    text: int
    is_labelled: bool  # By a word such as "By", in that text or the one before.
    is_signed: bool  # By that, or by a link to an author.


def author_candidates(area: BylineArea, sources: Sequence[BylineSource]) -> list[tuple[Fact, Features]]:
    """The stated ones come first."""
    is_site = area.naming.is_site
    stated = [(fact, each.features) for each in sources if (fact := stated_authors(each.thing, area.naming))]
    said = Counter(name.casefold() for fact, _ in stated for name in fact.value)
    # Looking at the page takes time, and does not overturn full names that the article's own metadata states.
    is_plain = any(own.get("of_subject") and len(fact.value) == len(said) for fact, own in stated)
    is_plain = is_plain and all(is_name(name) and not is_site(name) for name in stated[0][0].value)
    signatures = [] if is_plain else [each for at in _awaited(area, said) if (each := _signature(area, at))]
    shown = Counter(name.casefold() for each in signatures for name in each.names)
    signed = {name.casefold() for each in signatures if each.is_signed for name in each.names}
    found = [*stated, *_shown(area, signatures, said)]
    has_person = any(own.get("signs_close") and not is_site(fact.value[0]) for fact, own in found)
    persons = {name for name in (*said, *signed) if not is_site(name)}
    long = islice((each.text for each in area.doc.text_nodes if len(each.text) > LINE), _READ)
    common = set(" ".join(long).split() if signatures else ())
    candidates: list[tuple[Fact, Features]] = []
    for fact, own in found:
        key, held, is_shown = fact.value[0].casefold(), tokens(fact.value[0]), fact.origin == "shown"
        if is_site(key) and (has_person or not _may_be_site(fact, own, key in said)):
            continue
        rivals = persons - {name.casefold() for name in fact.value}
        features = {
            "times_stated": min(said[key] - (not is_shown), 2) / 2,
            "times_shown": log1p(shown[key] - is_shown) / 2,
            "other_is_stated": key not in said and not rivals.isdisjoint(said),
            "other_is_signed": key not in signed and not rivals.isdisjoint(signed),
            "is_part": any(set(fact.value) < set(other.value) for other, _ in stated),
            "is_site": is_site(key),
            "is_unrivalled": not (is_shown or rivals or is_site(key)),
            "is_full_name": is_name(fact.value[0]),
            "is_post": is_shown and bool(vocabulary.POST.search(key)),
            "common_words": sum(word in common for word in held) / max(len(held), 1),
        }
        candidates.append((fact, {**own, **features}))
    return candidates


def _may_be_site(fact: Fact, features: Features, is_stated: bool) -> bool:
    """A site signs some articles itself, and a blog may have its writer's name. But that is on every page."""
    if fact.origin == "shown":
        return is_stated or bool(features["within_author"] or features["links_author"])
    return fact.origin != "opengraph" or "." not in fact.value[0]


def _awaited(area: BylineArea, said: Iterable[str]) -> list[int]:
    """The texts by a sign of an author. Names take time to read, so no others are."""
    texts = {at: area.doc.text_nodes[at].text.casefold() for at in area.texts}
    signs = (at for at, text in texts.items() if _SIGNS.search(text) or any(name in text for name in said))
    near = {each for at in signs for each in range(at - 1, at + 3 * _APART)} | area.marked
    return [at for at in texts if at in near]


def _signature(area: BylineArea, at: int) -> _Signature | None:
    text = area.doc.text_nodes[at].text
    if not text.isascii() and (names := by_role(text)):
        return _Signature(names, at, True, True)
    label, rest = split_at_label(text)
    if not label and (days := find_days(text, area.language)) and days[0].start == 0:
        rest = split_at_label(text[days[0].end :])[1]
    label = label or area.label(at)
    is_labelled = bool(label) and split_at_label(label) == (label, "") and area.doc.holder(at).tag != "h2"
    if not is_labelled and (not rest[:1].isalpha() or (" " in rest and rest[0].islower())):
        return None
    if (is_labelled or label.endswith(":")) and vocabulary.OTHER_CREDIT.search(" ".join(label.split()[-3:])):
        return None
    is_linked = area.links_author(at)
    is_marked = is_linked or area.is_named(at, vocabulary.AUTHOR_NAMES, 3)
    names = [
        name
        for name in shown_names(_before_date(area, rest), is_marked)
        if is_name(name) or ((is_marked or is_labelled) and len(name) > 2 and after_label(name) is None)
        if not _leads_date(area, name) and name not in _JOINS
    ]
    return _Signature(names, at, is_labelled, is_labelled or is_linked) if names else None


def _shown(
    area: BylineArea, found: list[_Signature], said: Container[str]
) -> Iterator[tuple[Fact, Features]]:
    """Each signature with those that go on from it, if more than its capitals speaks for it."""
    runs: list[list[_Signature]] = []
    alike = defaultdict(set)
    for each in found:
        if runs and _goes_on(area, runs[-1][-1], each):
            runs[-1].append(each)
        else:
            runs.append([each])
            alike[area.look(each.text)].add(each.names[0])
    for run in runs:
        at, names = run[0].text, tuple(dict.fromkeys(name for each in run for name in each.names))
        text = area.doc.text_nodes[at]
        before, _, after = text.text.partition(names[0])
        signs = {
            "is_labelled": run[0].is_labelled,
            "links_author": area.links_author(at),
            "before_role": bool(vocabulary.ROLE.search(after or area.text(at + 1))),
            "within_author": area.is_named(at, vocabulary.AUTHOR_NAMES, 5)
            or "address" in area.doc.tags(text.node, 2),
        }
        if any(signs.values()) or names[0].casefold() in said:
            features = signs | area.features(at, before, after) | {"goes_on": after[1:2].islower()}
            features["by_date"] = any(map(is_date, (before, after, *map(area.text, range(at - 2, at + 3)))))
            features["like_others"] = log1p(len(alike[area.look(at)]) - 1)
            features["signs_close"] = run[0].is_signed and features["is_close"] and is_name(names[0])
            yield Fact(names, "shown", None if run[1:] else text.node), features


def _goes_on(area: BylineArea, last: _Signature, other: _Signature) -> bool:
    """Whether the other is set like it close by, and is joined to it, or both are marked as authors."""
    looks = area.look(last.text)[:2], area.look(other.text)[:2]
    if other.is_labelled or other.text - last.text > _APART or looks[0] != looks[1]:
        return False
    if not is_name(other.names[0]) or vocabulary.POST.search(other.names[0]):
        return False
    if last.is_signed and other.is_signed:
        return True
    if other.text == last.text + 1:
        return area.is_named(other.text, vocabulary.AUTHOR_NAMES, 1) and is_name(last.names[0])
    return area.doc.text_nodes[other.text - 1].text.strip(" ,、").lower() in _JOINS


def _before_date(area: BylineArea, text: str) -> str:
    """The text with a digit for its date, at which the names end. Its label and weekday go with it."""
    days = find_days(text, area.language)
    held = (text[: days[0].start] if days else text).split(" ")
    while len(held) > 2 and (not held[-1] or _leads_date(area, held[-1], bool(days))):
        held.pop()
    return " ".join(held) + " 0" * bool(days)


def _leads_date(area: BylineArea, word: str, is_dated: bool = True) -> bool:
    word = re.sub("[,.:]", "", word).lower()
    if vocabulary.PUBLISHED.search(word) or vocabulary.MODIFIED.search(word):
        return True
    return is_dated and word in date_fillers(find_locale(area.language))
