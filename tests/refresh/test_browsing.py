"""A crawl moves through a site as a visitor's browser would, day after day."""

from urllib.parse import quote

import duckdb
import pytest

from melva_core.store.pages import stored_pages
from tests.refresh.origin import answer, needing, redirect, setting_cookie, statuses
from tests.refresh.pages import FLEET, fleet, page, table


def addresses(project, site):
    return sorted(url.removeprefix(site.url) for (url,) in project.rows("select distinct url from records"))


def alter(project, statement):
    with duckdb.connect(project.database) as connection:
        connection.execute(statement)


def test_the_cookie_of_the_start_page_reaches_the_others_every_day_and_is_not_kept(project, origin):
    site = origin({"/": setting_cookie("fare=pounds-5e1c", page(links=["/fleet"]))})
    site.pages["/fleet"] = needing("Cookie", "fare=pounds-5e1c", fleet("a"))
    project.configure(isles=site)
    project.run()
    site.take_log()

    project.run()
    assert [request.headers["Cookie"] for request in site.log if request.path == "/"] == [None]
    assert (statuses(site.log, "/fleet"), addresses(project, site)) == ([304], ["/fleet"])

    # As if the last crawl had broken off after the start page.
    alter(project, "update _melva.sites set crawl_since = (select max(started_at) from runs)")
    alter(project, "update _melva.addresses set checked_at = NULL where depth > 0")
    project.run()
    assert statuses(site.log, "/fleet") == [304, 304]
    for (name,) in project.rows("select table_name from duckdb_tables() where schema_name = '_melva'"):
        assert "pounds-5e1c" not in str(project.rows(f'from _melva."{name}"'))


def test_the_first_start_url_sets_cookies_for_the_other_start_urls(project, origin):
    site = origin({"/": setting_cookie("a=1", page()), "/fleet": needing("Cookie", "a=1", fleet("a"))})
    project.melva("run", "--engine", "inline", site.url, f"{site.url}/fleet")
    assert addresses(project, site) == ["/fleet"]


@pytest.mark.parametrize("form", ["?PHPSESSID={}", ";jsessionid={}", "?sid={}"])
def test_a_session_id_is_sent_but_makes_neither_a_page_nor_a_change(project, origin, form):
    site = origin({})
    project.configure(isles=site)
    for day, crew in enumerate((12, 12, 13)):
        session = form.format(f"{day}c0ffee5eed0fb0a75ba11a57")
        rows = [
            (f'<a href="/plan{session}">Petrel</a>', "Oban", crew),
            ("Skua", "Uig", 9),
            ("Tern", "Wick", 4),
        ]
        site.pages = {"/": page(links=[f"/fleet{session}"]), f"/fleet{session}": page(table(FLEET, rows))}
        project.run()
        if day:
            assert [kind for _, kind, _, _ in project.last_changes()] == ["changed"] * (crew == 13)
    assert addresses(project, site) == ["/fleet"]
    assert "c0ffee" not in str(project.rows("from cells"))


def test_relative_links_keep_the_session_that_a_redirect_put_in_the_path(project, origin):
    site = origin({})
    project.configure(isles=site)
    for session in (f"/(S({letter * 24}))" for letter in "ab"):
        site.pages = {
            "/": redirect(f"{session}/"),
            f"{session}/": page(links=["b"]),
            f"{session}/b": fleet("b"),
        }
        project.run()
    assert (addresses(project, site), project.last_changes()) == (["/b"], [])


def test_a_page_that_was_stored_with_a_session_id_keeps_its_name(project, origin):
    site = origin({"/": page(links=["/fleet?OLDSESSID=1"]), "/fleet?OLDSESSID=1": fleet("a")})
    project.configure(isles=site)
    project.run()
    named = "select table_name, column_name from duckdb_columns() semi join duckdb_tables() using (table_oid)"
    for name, column in project.rows(f"{named} where schema_name = '_melva' and column_name like '%url'"):
        alter(project, f"update _melva.{name} set {column} = replace({column}, 'OLD', 'PHP')")

    site.pages = {"/": page(links=["/fleet?PHPSESSID=2"]), "/fleet?PHPSESSID=2": fleet("a")}
    project.run()
    assert (addresses(project, site), project.last_changes()) == (["/fleet?PHPSESSID=1"], [])


def test_spellings_are_one_page_under_the_first(project, origin):
    spellings = ["/f%c3%a6rge?to=uig&day=1", "/f%C3%A6rge?day=1&to=uig"]
    site = origin(dict.fromkeys(spellings, fleet("a")) | {"/old": redirect(spellings[1])})
    project.configure(isles=site)
    for links in ([spellings[0], "/færge?day=1&amp;to=uig", "/old"], [spellings[1], "/old"]):
        site.pages["/"] = page(links=links)
        project.run()
        assert addresses(project, site) == spellings[:1]
    assert project.last_changes() == []


def test_a_page_that_moves_by_a_meta_refresh_takes_its_rows_along(project, origin):
    site = origin({"/": fleet("a"), "/new": fleet("a")})
    project.configure(isles={"start": site.url, "depth": 0})
    project.run()
    site.pages["/"] = page('<meta http-equiv="refresh" content="2;url=new">')
    project.run()
    assert (addresses(project, site), project.value("select count(*) from records")) == (["/new"], 3)

    site.pages["/new"] = fleet("a").replace("Wick", "Thurso")
    project.run()
    assert [change[:2] for change in project.last_changes()] == [("/new", "changed")]


@pytest.mark.parametrize(("depth", "paths"), [(0, ["/inner", "/main"]), (1, ["/a", "/b", "/inner", "/main"])])
def test_frames_are_at_the_depth_of_their_page(project, origin, depth, paths):
    other = origin({})
    site = origin({path: fleet(path) for path in ("/inner", "/b", "/far")})
    site.pages |= {
        "/": f'<frameset><frame src="main"><frame src="/lost"><frame src="{other.url}/ad"></frameset>',
        "/main": fleet("main", '<iframe src="inner"></iframe>', links=["/a"]),
        "/a": fleet("a", '<iframe src="b"></iframe>', links=["/far"]),
    }
    project.configure(isles={"start": site.url, "depth": depth})
    project.run()
    assert (addresses(project, site), other.log) == (paths, [])

    site.pages["/inner"] = fleet("/inner").replace("Wick", "Thurso")
    project.run()
    assert [change[:2] for change in project.last_changes()] == [("/inner", "changed")]


def test_nofollow_is_obeyed_and_a_page_that_says_so_is_named(project, origin):
    site = origin({"/": page('<a rel="ugc NoFollow" href="/book?id=1">Book</a>', links=["/a"])})
    site.pages["/a"] = fleet("a", '<meta name="robots" content="nofollow">', links=["/b"])
    project.configure(isles={"start": site.url, "sitemaps": False})
    project.run()
    assert [request.path for request in site.log] == ["/robots.txt", "/", "/a"]
    assert f"{site.url}/a" in project.value("select message from problems where message like '%nofollow%'")


def test_links_between_the_hosts_of_a_site_are_followed(project, origin):
    second, other = origin({"/": page(), "/fleet": fleet("a")}), origin({})
    first = origin({"/": page(links=[f"{second.url}/fleet", other.url])})
    starts = f'["{first.url}", "{second.url}"]'
    (project.folder / "melva.toml").write_text(f"[sites.isles]\nstart = {starts}\ndepth = 1\nrate = 1000")
    project.run()
    assert (addresses(project, second), other.log) == (["/fleet"], [])


def test_a_secret_that_is_echoed_into_a_redirect_is_not_stored(project, origin, monkeypatch):
    monkeypatch.setenv("KEY", "Bearer hush/5e1c+9=")
    monkeypatch.setenv("COOKIES", "region=highlands")
    echo = f"/in?key={quote('Bearer hush/5e1c+9=', safe='')}"
    site = origin({"/": page(links=["/a", "/b", "/c"]), "/a": redirect(echo), "/b": redirect(f"{echo}&b")})
    site.pages |= {echo: fleet("a", links=[f"{echo}&page=2"]), f"{echo}&b": redirect(f"{echo}&b")}
    site.pages |= {"/c": redirect("/highlands"), "/highlands": answer(200, fleet("c").encode())}
    project.configure(isles={"start": site.url, "headers_env": {"X-Key": "KEY"}, "cookies_env": "COOKIES"})
    done = project.run(expect=1)
    assert addresses(project, site) == ["/highlands", "/in?key=Bearer%20***KEY***"]
    names = project.rows("select table_name from duckdb_tables() where schema_name = '_melva'")
    stored = [project.rows(f'from _melva."{name}"') for (name,) in names]
    bodies = [
        stored_page.body
        for stored_page in stored_pages(project.database, "isles", [f"{site.url}/in?key=Bearer%20***KEY***"])
    ]
    assert (len(bodies), "hush" in f"{done.stdout} {done.stderr} {stored} {bodies}") == (1, False)
