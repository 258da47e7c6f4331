import pytest

from melva_core.config.model import load_config
from melva_core.config.topics import Overrides, topics_of
from melva_core.errors import UsageError

SITES = """
[sites]
shop = { start = "a", topic = "tea", seeds = "tea.csv" }
wiki = { start = "b", topic = "tea", discover = true, learning = { rounds = 2 } }
books = { start = "c", seeds = "books.csv" }
plain = { start = "d" }
"""


@pytest.fixture
def topics(tmp_path):
    for name, value in {"tea": "Sencha", "books": "Low Tide"}.items():
        (tmp_path / f"{name}.csv").write_text(f"page,relation,value\n,name,{value}\n")

    def topics(names, more="", **overrides):
        (tmp_path / "melva.toml").write_text(SITES + more)
        return topics_of(load_config(tmp_path / "melva.toml"), names, Overrides(**overrides))

    return topics


def test_seeds_and_settings_reach_the_sites_of_their_topic_and_no_other(topics):
    tea, books = topics(["wiki", "books", "plain"])
    assert (tea.sites, [seed.value for seed in tea.request.seeds]) == (("shop", "wiki"), ["Sencha"])
    assert (books.sites, [seed.value for seed in books.request.seeds]) == (("books",), ["Low Tide"])
    assert (tea.request.settings.discover, tea.request.settings.rounds) == (True, 2)
    assert not books.request.settings.discover


def test_a_call_overrides_the_file(topics, tmp_path):
    [tea] = topics(
        ["shop"], seeds=str(tmp_path / "books.csv"), options={"discover": False}, tuning={"rounds": 1}
    )
    request = tea.overridden()
    assert [seed.value for seed in request.seeds] == ["Low Tide"]
    assert (request.settings.discover, request.settings.rounds) == (False, 1)


def test_given_seeds_cannot_span_topics(topics):
    with pytest.raises(UsageError, match="shop and books do not share one"):
        topics(["shop", "books"], seeds="tea.csv")


def test_the_sites_of_a_topic_must_agree(topics):
    with pytest.raises(UsageError, match=r"wiki and blog share a topic.*discover"):
        topics(["shop"], 'blog = { start = "e", topic = "tea", discover = false }')
