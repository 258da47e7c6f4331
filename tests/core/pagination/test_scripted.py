import pytest

from melva_core.document.page import Page
from melva_core.pagination.scripted import next_turn

CARDS = "".join(f"<li><h2><a href=/{n}>Mug {n}</a></h2><p>A fine mug for {n} teas</p></li>" for n in range(6))


def listing(after):
    return f"<h1>Mugs</h1><ul>{CARDS}</ul>{after}"


def found(html):
    page = Page("shop", "https://shop.example/mugs", html.encode(), "text/html; charset=utf-8")
    return next_turn(page.document)


@pytest.mark.parametrize(
    "pager",
    [
        "<a href=\"javascript:__doPostBack('grid','Page$Next')\">Next</a>",
        "<form method=post><input type=submit value=Weiter></form>",
        "<nav class=pagination><b>1</b> <button>2</button> <button>3</button></nav>",
        "<div><a href=# aria-label='下一页'>›</a></div>",
        "<ul class=el-pager><li class=active>1<li>2<li>3</ul>",
        "<p>1 / 7 <button><i class='icon chevron-right'></i></button></p>",
        "<p>Seite <select onchange=go()><option>1<option>2<option>3</select></p>",
    ],
)
def test_a_pager_with_no_addresses(pager):
    assert found(listing(pager))


@pytest.mark.parametrize(
    "control",
    [
        "<nav class=pagination><b>1</b> <button disabled>Next</button></nav>",
        "<div class=carousel><button>1</button><button>2</button><button>Next</button></div>",
        "<button>Next month</button>",
        "<a href=/mugs?page=2>Next</a>",
        "<div class=checkout><button>Back</button><button>Next</button></div>",
        "<button>Next: pay</button><button>Delete</button><button>Sign out</button>",
        "<p>How many? <select><option>1<option>2<option>3</select></p>",
        "<p class=pager>Per page <select><option>10<option>20<option>50</select></p>",
    ],
)
def test_other_controls(control):
    assert not found(listing(control))


def test_a_bare_next_is_not_plainly_a_pager():
    assert not found(listing("<form method=post><p>Step 1 of 3 <button>Next</button></form>")).is_plain
    assert found(listing("<form method=post><p>Page 1 of 3 <button>Next</button></form>")).is_plain


def test_reading_says_that_the_listing_goes_on(melva_process, tmp_path):
    (file := tmp_path / "mugs.html").write_text(listing("<button onclick='turn(2)'>Next</button>"))
    assert "a script or a form turns to it" in melva_process("read", file).stderr
