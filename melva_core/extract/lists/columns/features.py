"""The features by which a field of cards is told to be their title, their author or another usual field."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import filterfalse
from math import log1p
from statistics import fmean

from melva_core.extract.lists.cards.markup_names import is_utility
from melva_core.extract.lists.cards.pieces import ADDRESSES, Piece
from melva_core.extract.lists.cards.slots import HEADINGS
from melva_core.extract.lists.columns.fields import CardField
from melva_core.extract.lists.columns.scraps import is_needless_link, is_said_again
from melva_core.extract.text_features import Lexical, describe_text
from melva_core.scoring.scorer import Features, word_features
from melva_core.values.contacts import is_town
from melva_core.values.date_mentions import RELATIVE, is_clock, mentions_day
from melva_core.values.fields import fields_named
from melva_core.values.lexicon import Phrases, listed
from melva_core.values.price_roles import names_price, role_named
from melva_core.values.words import words

BY = Phrases("byline.by")
_MODIFIED, _DEADLINE = Phrases("byline.modified"), Phrases("byline.deadline")
_DATE_NAMES = frozenset((*listed("markup.date"), *listed("markup.published"))) - {"byline"}
_CREDIT_NAMES = frozenset(listed("markup.credit"))
_PEOPLE = re.compile(
    r"/[@~]|[/?]u[/.=-]"
    rf"|[/?](?:{'|'.join(listed('byline.folder'))}|user|member|profile|people|contributor)(?:s|list)?[/.=-]",
    re.I,
)
_SAMPLE = 4
_USUAL = 0.7  # The share of cards from which a field is part of their design.
_SHORT = 30  # Characters of a text that may say what its neighbour is.


def is_named_as_date(field: CardField) -> bool:
    return "time" in field.slot.tags or not _DATE_NAMES.isdisjoint(field.words)


def leads_to_person(field: CardField) -> bool:
    piece = field.pieces[0]
    return bool(_PEOPLE.search(piece.text if field.kind == "link" else piece.link or ""))


class FieldFeatures:
    """Describes each of a list's fields beside the others."""

    def __init__(self, fields: Sequence[CardField], count: int) -> None:
        self._count = count
        self._fields = sorted(fields, key=lambda field: field.place)
        self._texts = [field for field in self._fields if field.kind not in ADDRESSES]
        self._link_fields = [field for field in self._fields if field.kind == "link"]
        self._common = [field for field in self._texts if 2 * len(field.cells) > count]
        self._usual = [
            each
            for each in self._texts
            if each.kind == "text" and len(each.cells) > _USUAL * count and each.variety > _USUAL
        ]
        self._described: dict[CardField, Features] = {}

    def of(self, field: CardField) -> Features:
        if field not in self._described:
            step = len(field.cells) // _SAMPLE + 1
            sample = [(n, cell[0]) for n, cell in list(field.cells.items())[::step]]
            found = self._of_list | self._markup(field) | self._links(field, sample)
            if field.kind not in ADDRESSES:
                found |= self._values(field, sample) | self._neighbours(field)
            if field.kind == "text":
                found |= self._beside_texts(field)
            self._described[field] = found
        return self._described[field]

    def beside_title(self, field: CardField) -> Features:
        """Also how it stands to the title, once that is chosen."""
        title = next((each for each in self._texts if each.column.role == "title"), None)
        if title is None:
            return {**self.of(field), "untitled": 1.0}
        if field.kind != "text":
            return self.of(field)
        shown = [each for each in self._texts if each in (field, title) or 2 * len(each.cells) > self._count]
        steps = shown.index(field) - shown.index(title)
        pairs = [(field.cells[n][0], title.cells[n][0]) for n in field.cells if n in title.cells][:_SAMPLE]
        return {
            **self.of(field),
            "before_title" if steps < 0 else "after_title": 1 / (abs(steps) or 1),
            "in_title": sum(own.text.casefold() in its.text.casefold() for own, its in pairs) / _SAMPLE,
            "leads_elsewhere": any(own.link not in (None, its.link) for own, its in pairs),
        }

    @cached_property
    def _of_list(self) -> dict[str, float]:
        kinds = {field.kind for field in self._fields if 3 * len(field.cells) > self._count}
        link = next(filter(None, (each.pieces[0].link for each in self._usual)), "")
        return {
            **word_features("list", folder_words(link)),
            **{f"list_has_{kind}": 1.0 for kind in kinds},
            "list_has_heading": any(not HEADINGS.isdisjoint(each.slot.tags) for each in self._usual),
            "list_texts": log1p(len(self._usual)) / 2,
        }

    @cached_property
    def _has_plain_text(self) -> bool:
        """A card that opens on a click is all one control, and that then says nothing of its texts."""
        return not all(each.pieces[0].wording for each in self._common if each.kind == "text")

    def _links_of(self, card: int) -> list[str]:
        return [each.cells[card][0].text for each in self._link_fields if card in each.cells]

    def _markup(self, field: CardField) -> dict[str, float]:
        slot = field.slot
        own, near = sorted(field.words | set(words(slot.icon))), sorted(slot.words(3) - field.words)
        names = [name for step in slot.steps if (name := " ".join(filterfalse(is_utility, step.names)))]
        same_kind = [
            each
            for each in self._fields
            if each.kind == field.kind and 2 * len(each.cells) > len(field.cells)
            if each is field or not each.pieces[0].wording
        ]
        return {
            "share": min(len(field.cells) / self._count, 1),
            "variety": field.variety,
            "constant": len(field.texts) == 1 < len(field.pieces),
            f"is_{field.kind}": 1.0,
            "first_of_kind": next(each for each in same_kind if len(each.cells) >= len(field.cells)) is field,
            "commonest": all(len(each.cells) <= len(field.cells) for each in same_kind),
            "rivals": log1p(len(same_kind) - 1) / 2,
            "heading": not HEADINGS.isdisjoint(slot.tags),
            "alt": slot.attribute == "alt",
            "whole": field.column.whole,
            "repeated": field.column.repeated,
            "labelled": bool(slot.label),
            "named_credit": not _CREDIT_NAMES.isdisjoint((*own, *near)),
            "named_date": is_named_as_date(field),
            "wording": field.pieces[0].wording and self._has_plain_text,
            "named_price": names_price((*own, *near)),
            f"named_as_{role_named(own)}": 1.0,
            **{f"near_{each}": 1.0 for name in names[1:3] for each in fields_named(name)},
            **{f"named_{each}": 1.0 for name in (*names[:1], slot.label) for each in fields_named(name)},
            **({f"named_{field.filed}": 1.0} if field.filed else {}),
            "named_name": "name" in own,
            **word_features("tag", (step.tag.partition(":")[0] for step in slot.steps[:3])),
            **word_features("own", own),
            **word_features("near", near),
        }

    def _links(self, field: CardField, sample: Sequence[tuple[int, Piece]]) -> dict[str, float]:
        is_link = field.kind == "link"
        links = [(n, link) for n, piece in sample if (link := piece.text if is_link else piece.link)]
        if not links:
            return {}
        folders = Counter(word for _, link in links for word in set(folder_words(link)))
        folder = sorted(word for word, count in folders.items() if 2 * count > len(links))
        linking = [each for each in self._texts if is_link and each.pieces[0].link in field.texts]
        return {
            "linked": len(links) / len(sample),
            "own_pages": len({link.partition("#")[0] for _, link in links}) / len(sample),
            "echoed": fmean(self._links_of(n).count(link) > 1 for n, link in links),
            "fragment": fmean("#" in link for _, link in links),
            "to_file": fmean(link.endswith((".jpg", ".png", ".webp", ".jpeg")) for _, link in links),
            "slug": log1p(fmean(len(words(link.rstrip("/").rpartition("/")[2])) for _, link in links)) / 2,
            "to_person": leads_to_person(field),
            "of_text": log1p(max((each.letters for each in linking), default=0) / 10) / 2,
            "does_something": is_needless_link(field, self._fields),
            **{f"folder_{each}": 1.0 for each in fields_named(" ".join(folder))},
            **word_features("folder", folder),
        }

    def _values(self, field: CardField, sample: Sequence[tuple[int, Piece]]) -> dict[str, float]:
        def share(test: Callable[[int, str], object]) -> float:
            return sum([bool(test(n, piece.text)) for n, piece in sample]) / len(sample)

        def is_in_link(n: int, text: str) -> bool:
            own = set(words(text[:120]))
            paths = (link.split("/", 3)[-1] for link in self._links_of(n))
            return any(2 * len(own.intersection(words(path))) > len(own) for path in paths)

        def opens_link(n: int, text: str) -> bool:
            own = [word for word in words(text[:_SHORT]) if word.isalpha()][:2]
            steps = (words(step) for link in self._links_of(n) for step in link.split("/")[3:][-3:])
            return bool(own) and any(
                [word for word in each if word.isalpha()][: len(own)] == own for each in steps
            )

        shapes = zip(*(describe_text(piece.text)[0] for _, piece in sample), strict=True)
        said = Counter(word for _, piece in sample for word in set(words(piece.text[:_SHORT])))
        is_short = len(sample) > 1 and field.length < 2 * _SHORT
        common = sorted(
            word for word, n in said.items() if is_short and 2 * n > len(sample) and word.isalpha()
        )
        longest = max(each.letters for each in (field, *self._usual))
        return {
            **{name: sum(each) / len(sample) for name, each in zip(Lexical._fields, shapes, strict=True)},
            "title_length": min(field.letters / 30, 1) - min(max(field.length - 100, 0) / 150, 1),
            "name_length": 2 < field.length < _SHORT
            and share(lambda _, text: text.count(" ") < 4 and text[0].isalpha()),
            "of_longest": field.letters / (longest or 1),
            "first_usual": field in self._usual[:1],
            "place": field.place,
            "aside": fmean(piece.aside for _, piece in sample),
            "said_again": is_said_again(field, self._texts),
            "has_day": field.length < 2 * _SHORT and share(lambda _, text: mentions_day(text)),
            "spelt_out": fmean(bool(piece.datetime) for _, piece in sample),
            "age": field.kind == "date"
            and all(RELATIVE.search(p.text) and not p.datetime for _, p in sample),
            "clock": is_clock(field.pieces[0].text),
            "town": share(lambda _, text: is_town(text)),
            "opens_with_by": share(lambda _, text: BY.match(text[:_SHORT])),
            "in_link": share(is_in_link),
            "opens_link": share(opens_link),
            "pictured": fmean(piece.pictured for _, piece in sample),
            **{f"says_{each}": 1.0 for each in fields_named(" ".join(common))},
            **word_features("says", common),
        }

    def _beside_texts(self, field: CardField) -> dict[str, float]:
        """A card for two widths of screen shows its title twice, and a post is much longer than the rest."""
        twins = [each for each in self._texts if each.texts == field.texts and field.variety > 0.1]
        others = (each.letters for each in self._common if each.kind == "text" and each.texts != field.texts)
        return {
            "shown_twice": len(twins) > 1,
            "second_showing": field in twins[1:],
            "lead_in_length": max(log1p(field.letters) - log1p(max(others, default=0)), 0) / 3,
            "code": field.has_figures and not any(" " in text for text in field.texts),
            "list_has_person": any(map(leads_to_person, self._common)),
        }

    def _neighbours(self, field: CardField) -> dict[str, float]:
        texts = [
            each for each in self._texts if each is field or not each.cells.keys().isdisjoint(field.cells)
        ]
        at, found = texts.index(field), dict[str, float]()
        lead = field.slot.label
        sides = {"after": at - 1, "before": at + 1}
        for side, other in ((side, texts[n]) for side, n in sides.items() if 0 <= n < len(texts)):
            found[f"{side}_{other.kind}"] = 1.0
            if len(other.texts) < 3 and other.length < _SHORT:
                found |= word_features(side, filter(str.isalpha, words(other.pieces[0].text)))
                lead = lead or (other.pieces[0].text if side == "after" else "")
        said = f"{lead} {field.pieces[0].text[:_SHORT]} {' '.join(field.words)}"
        found["after_by"] = bool(BY.search(lead))
        found["other_date"] = field.kind == "date" and bool(_MODIFIED.search(said) or _DEADLINE.search(said))
        before = (each for each in texts[:at] if each.length > 2 and each.texts != field.texts)
        found["after_a_person"] = any(map(leads_to_person, before))
        # Of two texts in one link or heading, the first names the thing, and the second describes it.
        link, earlier = field.pieces[0].link, [each for each in texts[:at] if each in self._usual]
        found["continues"] = any(link and each.pieces[0].link == link for each in earlier)
        found["after_heading"] = any(not HEADINGS.isdisjoint(each.slot.tags) for each in earlier)
        found["after_link"] = any(each.pieces[0].link not in (None, link) for each in earlier)
        found["fullest"] = field.length / max(each.length for each in texts if each.kind == field.kind)
        return found


def folder_words(link: str) -> list[str]:
    """The words before the last step of an address, as `member` in `/member/ann`."""
    path, _, query = link.split("/", 3)[-1].partition("?")
    folders = path.rstrip("/").rpartition("/")[0] or (path if query else "")
    return [word for word in words(f"{folders} {query.partition('=')[0]}") if word.isalpha()]
