"""Listings that grow. One browser shows them all, as starting it takes longest."""

from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from melva_core.browser.offers import offers_more
from melva_core.browser.render import Renderer
from melva_core.browser.subrequests import Reply
from melva_core.document.page import Page
from melva_core.settings import Settings


def cards(batch, extra=""):
    numbers = range(5 * batch, 5 * batch + 5)
    return "".join(
        f"<li style='height:300px'><h2>Mug {n}</h2><p>A fine mug for {n} teas</p>{extra}</li>"
        for n in numbers
    )


def listing(after, extra=""):
    return f"<h1>Mugs</h1><ul id=mugs>{cards(0, extra)}</ul>{after}"


def page_of(html, url="https://shop.example/mugs"):
    return Page("shop", url, html.encode(), "text/html; charset=utf-8", live=True)


@pytest.mark.parametrize(
    "after",
    [
        "<button>Load more</button>",
        "<p>5 of 40</p><div><a href=#>Mehr anzeigen</a></div>",
        "<button>Показать ещё 20</button>",
        "<a href='javascript:;'>もっと見る</a>",
        "<input type=button value='Voir plus'>",
        "<div class=js-load-more>Zzyx</div>",
        "<form><button type=button>More mugs</button></form>",
        f"<ul hidden>{cards(1)}</ul><button>Show more</button>",
        "<div id=sentinel></div>",
        "<div hx-get=/more hx-trigger=revealed></div>",
    ],
)
def test_a_listing_that_offers_more(after):
    assert offers_more(page_of(listing(after)).document)


@pytest.mark.parametrize(
    "html",
    [
        listing(""),
        listing("", extra="<button>Show more</button>"),
        listing("", extra="<ul><li>Blue<li>Tall<li>Fine</ul><button>Show more</button>"),
        listing("<button>Buy more</button><button>Read more</button><button>More filters</button>"),
        listing("<form><button class=load-more>Load more</button></form>"),
        listing("<div class=load-more><button disabled>Load more</button></div>"),
        listing("<button hidden>Load more</button>"),
        listing("<div class=see-more><a href=/about>See more</a></div>"),
        listing("<a href=?page=2 onclick='more()'>Load more</a>"),
        listing("<button>Load more</button><link rel=next href=?page=2>"),
        f"<p>A story.</p><div id=comments><ul>{cards(0)}</ul><button>Load more</button></div>",
        "<p>A story.</p><button>Show more</button>",
    ],
)
def test_what_offers_no_more(html):
    assert not offers_more(page_of(html).document)


def script(folder, start, last=2, add="mugs.insertAdjacentHTML('beforeend', html)", end=""):
    return f"""<script>let n = 0, busy; async function more() {{
    if (busy || n >= {last}) return; busy = true;
    const reply = await fetch('/{folder}/' + (n + 1)), html = await reply.text();
    if (reply.ok) {{ n++; {add} }} else document.body.append('Sorry'); busy = false;
    if (n >= {last}) {{ {end} }} }} {start}</script>"""


BUTTON = "<button id=b onclick=more()>Load more</button>"
WATCH = "new IntersectionObserver(([e]) => e.isIntersecting && more()).observe(sentinel)"
SENTINEL = f"<div id=sentinel></div><footer style='height:3000px'>{'Small print. ' * 90}</footer>"
REPLACE = "mugs.insertAdjacentHTML('beforeend', html); b.outerHTML = b.outerHTML"
BOTTOM = "onscroll = () => innerHeight + scrollY >= document.body.offsetHeight - 5 && more()"
LISTINGS = {  # The page, how many cards it ends with, and why it was cut short.
    "button": (BUTTON + script("ok", "", add=REPLACE, end="b.textContent = 'Show less'"), 15, None),
    "just enough": (BUTTON + script("ok", "", last=3, end="b.remove()"), 20, None),
    "sentinel": (SENTINEL + script("ok", WATCH), 15, None),
    "unmarked": (script("ok", BOTTOM), 15, None),
    "limit": (BUTTON + script("ok", "", last=9), 20, "limit of 3"),
    "failure": (BUTTON + script("broken", ""), 10, "failed"),
    "virtual": (SENTINEL + script("ok", WATCH, add="mugs.innerHTML = html"), 5, "drops its earlier records"),
    "dead": ("<button>Load more</button><script>0</script>", 5, "brought nothing"),
}


def fetch(request):
    try:
        with urlopen(request.url) as reply:
            return Reply(request.url, reply.status, {}, reply.read())
    except HTTPError as error:
        with error:
            return Reply(request.url, error.code, {}, b"")


@pytest.mark.slow
def test_listings_are_loaded_to_their_end_or_said_to_be_cut_short(counting_server):
    counting_server.files = {f"/ok/{n}": ("text/html", cards(n)) for n in range(1, 9)}
    counting_server.files["/broken/1"] = ("text/html", cards(1))
    with Renderer(Settings(), fetch, load_more=3) as renderer:
        for name, (after, count, cause) in LISTINGS.items():
            page, problems, failed, _ = renderer.attempt(
                page_of(listing(after), counting_server.url + "/mugs")
            )
            assert [each.text for each in page.document.root.iter("h2")] == [
                f"Mug {n}" for n in range(count)
            ], name
            notices = [each.message for each in problems if "cut short" in each.message]
            assert [cause in each and "--max-pages" in each for each in notices] == [True] * bool(cause), name
            assert bool(failed) == bool(cause), name
            assert ("127.0.0.1/broken/*" in failed) == (name == "failure")


@pytest.mark.parametrize(
    ("render", "load_more", "link"),
    [("auto", 0, ""), ("never", 3, ""), ("auto", 3, "<a href=?page=2>Next</a>")],
)
def test_no_browser_is_used_without_need_or_leave(render, load_more, link):
    page = page_of(listing(BUTTON + link + SENTINEL + script("ok", "")))
    with Renderer(Settings(render=render), load_more=load_more) as renderer:
        assert not renderer.must_render(page)
