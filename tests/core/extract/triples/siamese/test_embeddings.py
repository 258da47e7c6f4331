import numpy as np
import pytest

from melva_core.extract.triples.model import Instance
from melva_core.extract.triples.siamese.embeddings import tag_sequence, train_embeddings
from melva_core.settings import LearningSettings


def unlabelled(text, *path):
    return Instance((), "", path, text, ())


def test_a_sequence_keeps_both_texts_and_the_nearest_tags():
    instance = Instance(("dt",), "Height", ("html", "body", "dl", "dd[2]"), "4 m", ())
    assert tag_sequence(instance, 6) == ["", "<dt>", "height", "<dl>", "<dd[2]>", "4 m"]


@pytest.mark.parametrize("count", [0, 1, 30])
def test_any_corpus_gives_vectors_of_the_size_asked_for(count):
    corpus = [unlabelled("Oak", "body", "p")] * count
    embeddings = train_embeddings(corpus, LearningSettings(dimensions=16, length=5))
    vectors = embeddings.concatenate([unlabelled("樫の木", "main", "h1")]).reshape(5, 16)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([0, 0, 1, 1, 1], abs=1e-5)


def test_tags_in_like_contexts_get_like_vectors():
    paths = [("table", "tr", "td"), ("table", "tr", "th"), ("nav", "ul", "li"), ("nav", "ul", "a")]
    embeddings = train_embeddings([unlabelled("", *path) for path in paths] * 200, LearningSettings())
    vectors = dict(zip(embeddings.tokens, embeddings.vectors, strict=True))
    assert vectors["<td>"] @ vectors["<th>"] > vectors["<td>"] @ vectors["<li>"] + 0.5


def test_unseen_tokens_lie_near_those_spelled_like_them():
    probes = [unlabelled("Author", "tr[8]"), unlabelled("Authors:", "tr[9]"), unlabelled("Price", "li[8]")]
    first, like, unlike = train_embeddings([], LearningSettings()).concatenate(probes).reshape(3, 12, 128)
    for slot in -2, -1:
        assert first[slot] @ like[slot] > first[slot] @ unlike[slot] + 0.3
