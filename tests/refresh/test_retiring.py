"""Rows go only when the site says that they are gone."""

from tests.refresh.origin import answer, cut_off, stall, statuses
from tests.refresh.pages import BLOCK_PAGE, flat_site, fleet, page


def test_only_a_page_that_is_gone_or_lost_its_table_is_retired(project, origin):
    gone = {"/404": answer(404), "/410": answer(410), "/no-table": page("<p>The fleet has been sold.")}
    failing = {
        "/500": answer(500),
        "/503": answer(503),
        "/stall": stall,
        "/cut-off": cut_off(fleet("other")),
        "/refused": answer(403, BLOCK_PAGE.encode()),
        "/challenge": BLOCK_PAGE,
    }
    healthy = flat_site([*gone, *failing, "/unlinked", "/unlinked-gone"])
    site = origin(healthy)
    project.configure(isles={"start": site.url, "timeout": 2})
    project.run()
    first = project.content()
    assert set(first) == set(healthy)

    site.pages |= gone | failing
    site.pages |= {"/": fleet("home", links=[*gone, *failing]), "/unlinked-gone": answer(404)}
    site.pages["/unlinked"] = healthy["/unlinked"].replace("Wick", "Thurso")
    project.run(expect=1)
    retired = {*gone, "/unlinked-gone"}
    assert project.paths("records") == project.paths("cells") == set(healthy) - retired
    assert {path: project.content().get(path) for path in failing} == {path: first[path] for path in failing}
    assert project.last_failures() >= set(failing)
    assert sorted((path, kind) for path, kind, _, _ in project.last_changes()) == sorted(
        [(path, "removed") for path in retired] * 3 + [("/unlinked", "changed")]
    )
    assert project.paths("records_history", "valid_to is not null") == retired | {"/unlinked"}
    assert project.last_run("retired_pages") == (3,)

    site.pages = dict(healthy)
    project.run()
    assert project.content() == first


def test_a_crawl_cut_short_or_a_site_that_is_down_retires_nothing(project, origin):
    site = origin(flat_site([f"/{number}" for number in range(8)]))
    project.configure(isles=site)
    project.run()
    first = project.content()
    assert len(first) == 9

    project.configure(isles={"start": site.url, "max_pages": 3})
    project.run()
    assert (project.content(), project.last_changes()) == (first, [])

    project.configure(isles=site)
    site.pages["/robots.txt"] = answer(503)  # RFC 9309, 2.3.1.4: all is then disallowed.
    site.take_log()
    project.run(expect=1)
    assert statuses(site.log, "/robots.txt")
    assert {request.path for request in site.log} == {"/robots.txt"}
    assert (project.content(), project.last_changes()) == (first, [])
