"""Sites behind a login, with a cookie or a token."""

import pytest

from melva_core.feeds.feed import Feed
from tests.refresh.origin import answer, redirect
from tests.refresh.test_secrets import all_that_is_stored
from tests.scripted.portal import ORDERS, PASSWORD, Portal, TokenPortal
from tests.scripted.sites import Fleet
from tests.scripted.test_forms import orders_in

pytestmark = pytest.mark.slow

ALL = sorted(name for name, *_ in ORDERS)


@pytest.fixture
def serve(project, origin, monkeypatch):
    monkeypatch.setenv("PORTAL_USER", "ada")
    monkeypatch.setenv("PORTAL_PASSWORD", PASSWORD)

    def configured(portal, project=project, **settings):
        site = origin(portal.pages())
        login = {
            "url": f"{site.url}/signin",
            "username_env": "PORTAL_USER",
            "password_env": "PORTAL_PASSWORD",
        }
        usual = {"start": f"{site.url}/orders", "depth": 0, "follow": "pages", "login": login}
        project.configure(orders=usual | settings)
        return site

    return configured


def failures(done):
    return [line for line in done.stderr.splitlines() if "sign in" in line]


@pytest.mark.parametrize(
    "portal",
    [Portal("redirect", 3), Portal("form", 3), TokenPortal(lasts=4)],
    ids=["redirect", "form", "token"],
)
def test_it_signs_in_again_when_the_session_ends_and_keeps_no_secret(project, serve, portal):
    serve(portal)
    done = project.run("--verbose")
    assert (orders_in(project), portal.tries) == (ALL, [PASSWORD] * 2)
    assert "hush" not in all_that_is_stored(project) + done.stdout + done.stderr


@pytest.mark.parametrize("query", ["", "&key=${document.cookie.slice(4)}"])
def test_behind_a_cookie_the_data_are_used_unless_their_request_holds_it(project, serve, query):
    portal, fleet = Portal(), Fleet(24)
    site, routes = serve(portal), fleet.routes()

    def guarded(page):
        is_in = lambda handler: portal.admits((handler.headers["Cookie"] or "")[4:])  # noqa: E731
        return lambda handler: handler.serve(page if is_in(handler) else redirect("/signin"))

    site.pages["/session"] = lambda handler: handler.serve(
        answer(303, headers={"Location": "/orders", "Set-Cookie": f"sid={portal.open()}"})
    )
    site.pages["/orders?*"] = guarded(routes["/"].replace("page=' + n", f"page=' + n + `{query}`"))
    site.pages["/api?*"] = guarded(routes["/api?*"])
    project.run()
    fleet.boats[-2]["crew"] += 1
    project.run()
    assert [kind for _, kind, *_ in project.last_changes()] == ["changed"]
    feed = project.value("select feed from _melva.pages")
    assert (feed and Feed.unpack(feed).uses) == (None if query else 1)


def test_behind_a_token_an_edit_is_one_change_and_an_outage_retires_nothing(project, serve, monkeypatch):
    site = serve(TokenPortal())
    project.run()
    monkeypatch.setattr("tests.scripted.portal.ORDERS", [*ORDERS[:-1], (*ORDERS[-1][:3], "£9.99")])
    project.run()
    assert [kind for _, kind, *_ in project.last_changes()] == ["changed"]
    site.pages["/api?page=3"] = answer(500)
    project.run(expect=1)
    assert (orders_in(project), project.last_changes()) == (ALL, [])


@pytest.mark.parametrize("kind", [Portal, TokenPortal])
def test_a_wrong_password_is_tried_once_and_retires_nothing(project, serve, monkeypatch, kind):
    site = serve(portal := kind(), depth=1, exclude=["/order"], retries=2)
    project.run()
    assert portal.tries == [PASSWORD]
    assert not [each for each in site.log if each.path.startswith(("/bye", "/account"))]
    monkeypatch.setenv("PORTAL_PASSWORD", "hush-wrong-1")
    [line] = failures(project.run(expect=1))
    assert "Check PORTAL_USER and PORTAL_PASSWORD" in line
    assert (portal.tries[1:], project.last_changes()) == (["hush-wrong-1"], [])


@pytest.mark.parametrize("way", ["action", "script", "redirect"])
def test_the_password_goes_to_no_other_origin(project, serve, origin, way):
    other = origin({})
    portal = {"action": Portal(action=other.url), "script": TokenPortal(action=other.url)}.get(way, Portal())
    site = serve(portal)
    site.pages["/session"] = answer(307, headers={"Location": other.url})
    [line] = failures(project.run(expect=1))
    assert (f"leads to {other.url}, but the password goes only to {site.url}" in line, other.log) == (
        True,
        [],
    )


def test_a_captcha_is_reported_and_a_missing_variable_refused(project, serve, monkeypatch):
    site = serve(portal := Portal())
    site.pages["/signin?*"] = f"""<p>{"Welcome. " * 60}<form method=post action=/session><input name=k>
    <input type=password name=w><img src=/captcha.png><input name=code><button>Log in</button></form>"""
    [line] = failures(project.run(expect=1))
    assert ("CAPTCHA" in line, portal.tries) == (True, [])
    monkeypatch.delenv("PORTAL_PASSWORD")
    site.take_log()
    assert ("PORTAL_PASSWORD is not set" in project.run(expect=2).stderr, site.log) == (True, [])


def test_read_signs_in_too(project, serve):
    site = serve(Portal("401"))
    assert "Order 11" in project.melva("read", f"{site.url}/orders", "--config", "melva.toml").stdout
