"""A site that misbehaves in every way, and must still be treated politely."""

import gzip
from itertools import combinations

import pytest

from melva_core import limits
from tests.refresh.origin import answer, cut_off, in_turn, redirect, stall, statuses
from tests.refresh.pages import flat_site, fleet, scripted

RATE = 20
JITTER = 0.5  # Seconds by which a busy machine may delay a request between the pacer and the log.
RETRY_AFTER = 2


def oversized():
    body = gzip.compress(fleet("huge").encode() + b" " * limits.MAX_PAGE_BYTES, compresslevel=1)
    return answer(200, body, {"Content-Encoding": "gzip"})


@pytest.mark.slow
def test_good_pages_land_and_bad_ones_are_problems_within_the_rules(project, origin):
    good = [f"/good/{number}" for number in range(70)]  # Enough for both workers.
    recovering = {
        "/busy": in_turn(answer(429, headers={"Retry-After": RETRY_AFTER}), fleet("busy")),
        "/flaky": in_turn(answer(500), fleet("flaky")),
    }
    bad = {
        "/always-busy": answer(429, headers={"Retry-After": 1}),
        "/broken": answer(500),
        "/stall": stall,
        "/loop": redirect("/loop-back"),
        "/cut-off": cut_off(fleet("cut")),
        "/oversized": oversized(),
    }
    forbidden = ["/private/linked", "/private/mapped", "/private/redirected", "/private/sheet.css"]
    forbidden += ["/private/script.json", "/timetable.print", "/drafts/one"]
    site = origin(flat_site(good) | recovering | bad | {path: fleet(path) for path in forbidden})
    site.pages |= scripted("a", '<script>fetch("/private/script.json")</script>', files=30)
    links = [*good[:35], *recovering, *bad, "/app/a", *good[35:], "/private/open", "/side-door"]
    links += ["/private/linked", "/timetable.print", "/drafts/one"]
    mapped = "".join(f"<url><loc>{site.url}{path}</loc></url>" for path in ("/mapped", "/private/mapped"))
    site.pages |= {
        "/": fleet("home", '<link rel="stylesheet" href="/private/sheet.css">', links=links),
        "/robots.txt": "User-agent: *\nDisallow: /private/\nAllow: /private/open\nDisallow: /*.print$\n"
        f"Sitemap: {site.url}/map.xml\n",
        "/map.xml": f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{mapped}</urlset>',
        "/mapped": fleet("mapped"),
        "/private/open": fleet("open"),
        "/side-door": redirect("/private/redirected"),
        "/loop-back": redirect("/loop"),
    }
    project.configure(
        isles={"start": site.url, "rate": RATE, "retries": 1, "timeout": 2, "exclude": ["/drafts/*"]}
    )

    done = project.run(expect=1)

    landed = {"/", *good, *recovering, "/app/a", "/mapped", "/private/open"}
    assert project.paths("records") == landed
    assert project.value("select count(*) from records") == 3 * (len(landed) - 1) + 90
    assert project.last_failures() == set(bad)
    assert all(path in done.stderr for path in bad)
    assert "isles" in project.melva("status").stdout

    assert [request.path for request in site.log if request.path in forbidden] == []
    assert [path for path in good if statuses(site.log, path) != [200]] == []
    assert statuses(site.log, "/broken") == [500, 500]
    times = sorted(request.at for request in site.log)
    excess = max((j - i) - RATE * (times[j] - times[i]) for i, j in combinations(range(len(times)), 2))
    assert excess <= RATE * JITTER
    refused, again = (request.at for request in site.log if request.path == "/busy")
    assert again - refused >= RETRY_AFTER
    assert [it.path for it in site.log if refused + 2 * JITTER < it.at < refused + RETRY_AFTER] == []
