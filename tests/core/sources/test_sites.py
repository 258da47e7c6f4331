from itertools import permutations

import pytest

from melva_core.errors import UsageError
from melva_core.sources.sites import Site, distinct_name, group_sources


def test_a_file_belongs_to_its_folders_site(tmp_path, monkeypatch):
    (tmp_path / "shop").mkdir()
    monkeypatch.chdir(tmp_path)
    sources = ["shop", "./shop/a.html", str(tmp_path / "shop" / "b.html")]
    assert group_sources(sources) == [Site(str(tmp_path.resolve() / "shop"), "shop", tuple(sources))]


def test_a_site_is_a_host_and_port():
    urls = ["https://Tea.test/a", "https://tea.test:443/b", "http://tea.test:8000/", "http://[::1]:81/"]
    assert [(site.key, site.name, len(site.urls)) for site in group_sources(urls)] == [
        ("tea.test:443", "tea.test", 2),
        ("tea.test:8000", "tea.test:8000", 1),
        ("[::1]:81", "[::1]:81", 1),
    ]


def test_clashing_names_are_told_apart_in_any_order():
    expected = {
        "/a/x/pages": "x-pages",
        "/b/x/pages": "b-x-pages",
        "/c/y/pages": "c-y-pages",
        "/y-pages": "y-pages",
    }
    for folders in permutations(expected):
        sites = group_sources([f"{folder}/1.html" for folder in folders])
        assert {site.key: site.name for site in sites} == expected


def test_distinct_name_always_finds_one():
    site = Site("tea.test:443", "tea.test")
    assert distinct_name(site, set()) == "tea.test"
    assert distinct_name(site, {"tea.test"}) == "tea.test:443"
    assert distinct_name(site, {"tea.test", "tea.test:443"}) == "tea.test-2"


def test_a_given_name_makes_one_site():
    sites = group_sources(["a/1.html", "http://tea.test/", "-"], "all")
    assert sites == [Site("all", "all", ("a/1.html", "-"), ("http://tea.test/",))]


@pytest.mark.parametrize(("sources", "name"), [([""], None), (["a.html"], " ")])
def test_an_unset_shell_variable_is_a_wrong_call(sources, name):
    with pytest.raises(UsageError, match="cannot be empty"):
        group_sources(sources, name)
