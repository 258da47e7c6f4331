import io
import json
import math
import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
import torch

from melva_core.extract.triples.model import Instance
from melva_core.extract.triples.siamese.embeddings import train_embeddings
from melva_core.extract.triples.siamese.network import to_bytes
from melva_core.extract.triples.siamese.training import (
    BACKGROUND,
    LabelledInstance,
    contrastive_loss,
    held_out,
    train_network,
)
from melva_core.settings import LearningSettings

PLANTS = ["Silver Birch", "Red Maple", "Holm Oak", "Black Alder", "Wild Cherry", "Sea Holly", "Dog Rose"]
MENU = ["Home", "Contact us", "Log in", "Delivery and returns", "About the nursery"]


def row(number, label, text):
    path = ("html", "body", "table", f"tr[{number}]")
    return Instance((*path, "th"), label, (*path, "td"), text, ())


def page(number):
    facts = [
        ("height", row(1, "Height", f"{number * 3 + 4} m")),
        ("name", Instance((), "", ("html", "body", "h1"), PLANTS[number], ("title",))),
        ("price", row(2, "Price", f"${number * 7 + 9}.50")),
        (None, row(3, "Soil", ["clay", "chalk", "loam"][number % 3])),
        *((None, Instance((), "", ("html", "body", "ul", "li", "a"), text, ("menu",))) for text in MENU),
    ]
    return [LabelledInstance(instance, relation, "nursery", str(number)) for relation, instance in facts]


def instances(examples):
    return [each.instance for each in examples]


def train(examples, **options):
    settings = LearningSettings(**options)
    return train_network(examples, train_embeddings(instances(examples), settings), settings)


def accepted(network, candidates):
    rows = network.energies(candidates) <= network.threshold
    return [[name for name, similar in zip(network.relations, r, strict=True) if similar] for r in rows]


EXAMPLES = [example for number in range(5) for example in page(number)]


@pytest.fixture(scope="module")
def network():
    return train(EXAMPLES)


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize("pages", [1, 5])
def test_a_new_page_is_sorted_by_the_threshold(method, pages):
    network = train([each for each in EXAMPLES if int(each.page) < pages], method=method)
    assert accepted(network, instances(page(6))) == [["height"], ["name"], ["price"]] + [[]] * 6


def test_other_markup_and_wording_is_nearest_to_its_relation(network):
    path = ("html", "body", "div[2]", "dl")
    others = [
        Instance((*path, "dt[4]"), "Mature height:", (*path, "dd[4]"), "25 m", ()),
        Instance((), "", (*path, "span"), "$120.00", ("sale", "price")),
    ]
    assert [network.relations[at] for at in network.energies(others).argmin(axis=1)] == ["height", "price"]


def test_only_the_default_method_reads_names(network):
    pair = [row(1, "Height", "4 m"), row(1, "Height", "4 m")._replace(names=("price",))]
    assert np.allclose(*train(EXAMPLES, method="paper").embed(pair), atol=1e-6)
    assert not np.allclose(*network.embed(pair), atol=1e-3)


def test_one_example_accepts_only_its_like():
    network = train(page(0)[:1])
    assert accepted(network, instances(page(0)[:3])) == [["height"], [], []]


def test_background_alone_is_refused():
    with pytest.raises(ValueError, match="at least one example"):
        train(page(0)[3:])


def test_shapes(network):
    assert network.embed(instances(page(6))).shape == (9, 128)
    assert network.energies([]).shape == (0, 3)


def test_the_stored_form_is_plain_arrays(network):
    stored = np.load(io.BytesIO(to_bytes(network)), allow_pickle=False)
    assert json.loads(stored["header"].tobytes())["relations"] == ["height", "name", "price"]
    assert [stored[f"layer{number}"].ndim for number in range(10)] == [2, 1] * 5
    assert set(stored) - {f"layer{n}" for n in range(10)} == {
        "header",
        "vectors",
        *(f"references{n}" for n in range(3)),
    }


def test_the_loss_is_the_papers_and_background_has_no_pairs_of_its_own():
    points = torch.tensor([[1.0, 0.0], [0.6, 0.8]])  # Their energy is 0.4.
    assert contrastive_loss(points, torch.tensor([0, 0])).item() == pytest.approx(2 * 0.4**3)
    assert contrastive_loss(points, torch.tensor([0, BACKGROUND])).item() == pytest.approx(math.exp(-0.4))
    assert contrastive_loss(points, torch.tensor([BACKGROUND, BACKGROUND])).item() == 0


def test_whole_pages_are_held_out_but_never_a_relations_only_example():
    examples = [*EXAMPLES, LabelledInstance(row(4, "Spread", "2 m"), "spread", "nursery", "1")]
    assert held_out(examples) == [each.page == "1" for each in EXAMPLES] + [False]


def test_training_leaves_torch_as_it_was():
    state, threads = torch.get_rng_state(), torch.get_num_threads()
    train(page(0))
    assert torch.equal(state, torch.get_rng_state())
    assert torch.get_num_threads() == threads


@pytest.mark.slow
def test_another_process_trains_the_same_bytes(network):
    script = (
        "import runpy, sys; here = runpy.run_path(sys.argv[1]);"
        "sys.stdout.buffer.write(here['to_bytes'](here['train'](here['EXAMPLES'])))"
    )
    environment = os.environ | {"PYTHONHASHSEED": "123"}
    done = subprocess.run([sys.executable, "-c", script, __file__], env=environment, capture_output=True)
    assert done.stdout == to_bytes(network), done.stderr.decode()
    assert done.stdout != to_bytes(train(EXAMPLES, seed=1))


def test_a_pickled_network_is_the_same(network):
    copy = pickle.loads(pickle.dumps(network))
    assert np.array_equal(copy.energies(instances(page(6))), network.energies(instances(page(6))))
    assert to_bytes(copy) == to_bytes(network)
