"""On a cluster that someone else runs, which has neither the flow's files nor its secrets."""

import base64
import os
from pathlib import Path

import httpx

from tests.refresh.origin import PATIENCE, answer, needing, redirect, setting_cookie
from tests.refresh.pages import flat_site, fleet, scripted
from tests.refresh.project import eventually
from tests.scripted.portal import PASSWORD as LOGIN_PASSWORD
from tests.scripted.portal import Portal

TOKEN, COOKIE, PASSWORD = "token-4f9a71c2", "cookie-83be05d7", "password-61c0e9ab"
VISIT = "visit-27d1f6b3"
PROXY_LOGIN = base64.b64encode(f"me:{PASSWORD}".encode()).decode()


def secrets_in(text):
    return [secret for secret in (TOKEN, COOKIE, PASSWORD, PROXY_LOGIN, VISIT, "hush") if secret in text]


def test_workers_refresh_a_folder_that_they_never_open(new_project, cluster):
    project = new_project(workers=2)
    (saved := project.folder / "saved").mkdir()
    (saved / "site.css").write_text(".old { display: none }")
    hidden = '<link rel="stylesheet" href="site.css"><div class="old">' + fleet("old") + "</div>"
    for number in range(40):
        (saved / f"{number}.html").write_text(fleet(number, hidden))
    project.configure(saved={"start": "saved"})

    project.run("--scheduler", cluster.address)
    assert project.value("select count(*) from records") == 120

    (saved / "7.html").unlink()
    (saved / "8.html").write_text(fleet(8, hidden).replace("Wick", "Thurso"))
    project.run("--scheduler", cluster.address)
    changes = sorted((Path(path).name, kind) for path, kind, _, _ in project.last_changes())
    assert changes == [("7.html", "removed")] * 3 + [("8.html", "changed")]
    assert project.last_run("extracted", "retired_pages") == (1, 1)

    logs = cluster.logs()
    assert logs.count("WATCHING") >= 3
    assert [line for line in logs.splitlines() if "TRESPASS" in line] == []


def test_secrets_reach_their_own_site_and_nothing_else(new_project, cluster, origin, services):
    other = origin({"/landing": fleet("other"), "/other.css": "th { color: navy }", "/other.js": ""})
    site = origin(flat_site(["/app/a", "/away", "/broken", "/moved"]))
    site.pages |= scripted("a", f'<script src="{other.url}/other.js"></script>')
    site.pages |= {"/away": redirect(f"{other.url}/landing"), "/broken": answer(500)}
    site.pages |= {"/moved": redirect("/new"), "/new": fleet("new", '<link rel="stylesheet" href="/a.css">')}
    site.pages["/a.css"] = redirect(f"{other.url}/other.css")
    behind = origin({})
    proxy = origin({f"{behind.url}/": fleet("proxied")})
    paths = [f"/{number}" for number in range(40)]  # More than one batch, so both workers fetch.
    pages = scripted("b", "<script>document.cookie = 'deck=upper; path=/'</script>")
    pages |= {path: fleet(path) for path in paths} | {"/0": fleet(0, links=["/last"])}
    pages["/last"] = needing("Cookie", "deck=upper", fleet("last"))
    visited = origin({path: needing("Cookie", VISIT, page) for path, page in pages.items()})
    visited.pages["/"] = setting_cookie(f"visit={VISIT}; HttpOnly", fleet("home", links=["/app/b", *paths]))
    portal = origin((accounts := Portal(lasts=25)).pages())
    portal.pages["/"] = fleet("lobby", links=[f"/orders?page=1&copy={number}" for number in range(40)])
    login = {"url": f"{portal.url}/signin", "username_env": "NAME", "password_env": "WORD"}
    project = new_project(cluster.address)
    project.configure(
        portal={"start": portal.url, "depth": 1, "sitemaps": False, "login": login},
        members={"start": site.url, "headers_env": {"X-Api-Key": "API_KEY"}, "cookies_env": "COOKIES"},
        proxied={"start": behind.url, "proxy_env": "SITE_PROXY"},
        visited={"start": visited.url, "sitemaps": False},
    )
    secrets = {
        "NAME": "ada",
        "WORD": LOGIN_PASSWORD,
        "API_KEY": TOKEN,
        "COOKIES": f"login={COOKIE}",
        "SITE_PROXY": proxy.url.replace("//", f"//me:{PASSWORD}@"),
    }

    process = project.start(env=os.environ | secrets | {"PREFECT_LOGGING_LEVEL": "DEBUG"})

    assert process.wait(2 * PATIENCE) == 1, project.said
    assert project.paths("records", "site = 'members'") >= {"/", "/app/a", "/new"}
    assert project.paths("records", "site = 'proxied'") == {"/"}
    assert project.paths("records", "site = 'visited'") == {"/", "/app/b", "/last", *paths}
    assert {(it.headers["X-Api-Key"], it.headers["Cookie"]) for it in site.log} == {
        (TOKEN, f"login={COOKIE}")
    }
    assert {it.headers["Proxy-Authorization"] for it in proxy.log} == {f"Basic {PROXY_LOGIN}"}
    assert project.value("select count(distinct url) from records where site = 'portal'") == 41
    assert accounts.tries == [LOGIN_PASSWORD] * 2  # Once for all workers, and once when that session ended.
    assert behind.log == []
    assert {"/other.js", "/other.css"} <= {request.path for request in other.log}
    assert secrets_in("".join(f"{it.path} {it.headers}" for it in other.log)) == []
    assert secrets_in("".join(str(it.headers) for it in proxy.log)) == [PROXY_LOGIN]

    assert secrets_in(cluster.logs()) == []
    for file in filter(Path.is_file, project.folder.rglob("*")):  # The database, and all that was printed.
        assert secrets_in(file.read_bytes().decode("latin-1")) == [], file
    for schema, name in project.rows("select table_schema, table_name from information_schema.tables"):
        assert secrets_in(str(project.rows(f'from "{schema}"."{name}"'))) == [], name  # Files are compressed.

    ids = {"any_": [run for (run,) in project.rows("select distinct flow_run_id from runs")]}

    def recorded(kind, query):
        return httpx.post(f"{services.api_url}/{kind}/filter", json=query).raise_for_status().json()

    for kind in ("flow_runs", "task_runs"):
        found = eventually(lambda kind=kind: recorded(kind, {"flow_runs": {"id": ids}}), kind)
        assert secrets_in(str(found)) == []
    assert secrets_in(str(recorded("artifacts", {"flow_runs": {"id": ids}}))) == []
    assert secrets_in(str(recorded("logs", {"logs": {"flow_run_id": ids}}))) == []
