"""Whether the learnt similarity of tag sequences lines up fields better than the rule does.

    python -m benchmarks.lists.similarity ../shared/corpus

On each listing, the gold text fields of every other card are examples, and the other cards are the test. A
method picks one piece of a test card for each field. The rule lines up the cards without examples, which only
say which of its columns is the field. Run time is that of all pages.
"""

import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from benchmarks.corpus import pages_of
from melva_core.analysis.groups.find import find_groups
from melva_core.analysis.text_keys import bare_key
from melva_core.extract.lists.cards.pieces import ADDRESSES
from melva_core.extract.lists.cards.read import CardPieces, Piece, read_cards
from melva_core.extract.lists.cards.slots import parse_slot
from melva_core.extract.lists.columns.choose import choose_columns
from melva_core.extract.lists.columns.rows import CardReader
from melva_core.extract.triples.model import Instance
from melva_core.extract.triples.siamese.embeddings import train_embeddings
from melva_core.extract.triples.siamese.training import LabelledInstance, train_network
from melva_core.settings import LearningSettings, Method

_MOST_CARDS = 30


class Labelled(NamedTuple):
    card: CardPieces
    fields: dict[str, str]  # The gold fields that are the text of one of its pieces.

    @property
    def texts(self) -> list[Piece]:
        return [piece for piece in self.card if piece.kind not in ADDRESSES]


Picks = list[dict[str, str]]  # For each test card, the text that was picked for each field.


def listings(corpus: Path) -> Iterator[list[Labelled]]:
    for gold, page in pages_of(corpus, "lists"):
        doc = page.document.text_index
        main = next((group for group in find_groups(doc) if group.main), None)
        if not gold["records"] or main is None:
            continue
        labelled = []
        for card in read_cards(doc, main)[:_MOST_CARDS]:
            keys = {_key(piece) for piece in card if piece.kind not in ADDRESSES}
            held = (
                {k: bare_key(v) for k, v in each.items() if bare_key(v) in keys} for each in gold["records"]
            )
            if fields := max(held, key=len):
                labelled.append(Labelled(card, fields))
        if len(labelled) >= 4:
            yield labelled


def _key(piece: Piece) -> str:
    return bare_key(piece.text)


def _instance(piece: Piece) -> Instance:
    """The piece as the paper's tag sequence, with the positions of its two nearest elements."""
    slot = parse_slot(piece.slot)
    tags = [step.tag for step in slot.steps]
    for level, nth in enumerate(reversed(piece.position.split(".")[:2])):
        if level < len(tags):
            tags[level] += f"[{nth}]"
    path, label = tuple(reversed(tags)), piece.label or slot.label
    return Instance(path if label else (), label, path, piece.text, tuple(sorted(slot.words(3))))


def by_rule(examples: list[Labelled], tests: list[Labelled]) -> Picks:
    reader = CardReader(choose_columns([each.card for each in (*examples, *tests)]))

    def texts(card: CardPieces) -> dict[int, str]:
        written = {piece.text[piece.cut :]: piece for piece in card}  # With its label, as the others see it.
        return {n: _key(written.get(cell[0].text, cell[0])) for n, cell in reader.read(card).items()}

    votes: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for card, fields in examples:
        read = texts(card)
        for field, key in fields.items():
            votes[field].update(n for n in read if read[n] == key)
    columns = {field: counts.most_common(1)[0][0] for field, counts in votes.items() if counts}
    return [{field: texts(each.card).get(n, "") for field, n in columns.items()} for each in tests]


def _examples(cards: list[Labelled]) -> list[LabelledInstance]:
    return [
        LabelledInstance(
            _instance(piece),
            next((f for f, key in each.fields.items() if key == _key(piece)), None),
            "",
            str(n),
        )
        for n, each in enumerate(cards)
        for piece in each.texts
    ]


def by_word2vec(examples: list[Labelled], tests: list[Labelled]) -> Picks:
    known = [each for each in _examples(examples) if each.relation]
    embeddings = train_embeddings([each.instance for each in _examples(examples + tests)], LearningSettings())
    points = embeddings.concatenate([each.instance for each in known])
    masks = {
        field: np.array([each.relation == field for each in known])
        for card in examples
        for field in card.fields
    }
    picks = []
    for each in tests:
        alike = embeddings.concatenate(list(map(_instance, each.texts))) @ points.T
        picks.append(
            {f: _key(each.texts[alike[:, mask].max(1).argmax()]) for f, mask in masks.items() if mask.any()}
        )
    return picks


def by_network(method: Method) -> Callable[[list[Labelled], list[Labelled]], Picks]:
    def pick(examples: list[Labelled], tests: list[Labelled]) -> Picks:
        settings = LearningSettings(method=method)
        embeddings = train_embeddings([each.instance for each in _examples(examples + tests)], settings)
        network = train_network(_examples(examples), embeddings, settings)
        nearest = (network.energies(list(map(_instance, each.texts))).argmin(0) for each in tests)
        return [
            {field: _key(each.texts[n]) for field, n in zip(network.relations, best, strict=True)}
            for each, best in zip(tests, nearest, strict=True)
        ]

    return pick


def main(corpus: Path) -> None:
    pages = list(listings(corpus))
    methods = {
        "rule": by_rule,
        "word2vec": by_word2vec,
        "Siamese, paper": by_network("paper"),
        "Siamese, default": by_network("default"),
    }
    print(f"{len(pages)} listings\n\n| Method | Values right | Seconds |\n|---|---|---|")
    for name, method in methods.items():
        started, shares = time.process_time(), []
        for cards in pages:
            tests = cards[1::2]
            picks = zip(tests, method(cards[::2], tests), strict=True)
            shares.append(fmean(got.get(f) == key for each, got in picks for f, key in each.fields.items()))
        print(f"| {name} | {fmean(shares):.3f} | {time.process_time() - started:.1f} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
