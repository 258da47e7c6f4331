import pytest

from melva_core.document.page import Page
from melva_core.pagination.next_page import next_page

SITE = "https://shop.example"
CARDS = (
    "<h1>Mugs</h1><ul>" + "".join(f"<li><a href=/mug/{n}>A fine mug, no. {n}</a>" for n in range(5)) + "</ul>"
)
STORY = "<article><h1>Tides</h1><p>The sea comes in twice a day, and goes out as often.</p></article>"


def found(html, url):
    address = SITE + url if url.startswith("/") else url
    link = next_page(Page("shop", address, html.encode(), "text/html; charset=utf-8").document)
    return link and link.removeprefix(SITE)


@pytest.mark.parametrize(
    "label",
    [
        *(
            "Next",
            "Weiter",
            "Nächste Seite »",
            "Page suivante",
            "Próxima",
            "Następna",
            "Следующая →",
            "Επόμενη",
        ),
        *("下一页", "次へ", "次の20件", "다음", "ถัดไป", "التالي", "הבא", "अगला", "Trang sau", "SONRAKİ"),
        *(
            "« Older posts",
            "Ältere Beiträge",
            "« Previous entries",
            "Load more",
            "Next 20 mugs",
            "›",
            "»",
            "&gt;&gt;",
        ),
        *("<img src=a.gif alt=Suivant>", "<img src=/i/btn_next.gif>", "<i class='fa fa-chevron-right'></i>"),
        *("<svg aria-label='Volgende pagina'></svg>", "<i class=material-icons>chevron_right</i>"),
        "<svg><use href='#arrow-right'/></svg>",
    ],
)
def test_a_word_or_an_arrow(label):
    assert found(f"<a href='?page=2'>{label}</a>", "/mugs") == "/mugs?page=2"


@pytest.mark.parametrize(
    ("url", "html", "expected"),
    [
        ("/mugs", "<link rel=next href=/mugs/page/2/>", "/mugs/page/2/"),
        ("/mugs", "<a rel='nofollow next' href=?after=abc>Zzyx</a>", "/mugs?after=abc"),
        ("/mugs?after=abc", "<a href=?before=x>Prev</a><a href=?after=def>Next</a>", "/mugs?after=def"),
        ("/mugs", "<li class=next><a href=?page=2#top>Zzyx</a>", "/mugs?page=2"),
        ("/mugs", "<a href=?page=2 title='Next page'></a>", "/mugs?page=2"),
        ("/mugs", f"{CARDS}<a href=/b7f>Next</a>", "/b7f"),
        ("/mugs", f"{CARDS}<a href=?k=b7f>Next</a>", "/mugs?k=b7f"),
        ("/list/1", f"{CARDS}<a href=2>Next</a>", "/list/2"),
        ("/list/1-10", f"<link rel=next href=11-20>{CARDS}", "/list/11-20"),
        ("/mugs?page=2", "<a href=?page=9>»</a><a href=?page=3>›</a>", "/mugs?page=3"),
        ("/mugs?page=2", "<p dir=rtl><a href=?page=1>→</a><a href=?page=3>←</a>", "/mugs?page=3"),
        ("/page/2", "<a href=3>« Previous entries</a><a href=/>Next entries »</a>", "/page/3"),
        ("/mugs?page=2", "<a class='disabled:opacity-50' href=?page=3>Next</a>", "/mugs?page=3"),
        # Numbers alone.
        ("/m?zz=2", "<a href=?zz=1>1</a> <b>2</b> <a href=?zz=3>3</a> <a href=?zz=9>»</a>", "/m?zz=3"),
        ("/m", "<a href=?zz=1>1</a> | <a href=?zz=2>2</a> | <a href=?zz=3>3</a>", "/m?zz=2"),
        ("/m?o=10", "<a href=?o=0>1-10</a> 11-20 <a href=?o=20>21-30</a>", "/m?o=20"),
        (
            "/m?start=20",
            "<a href=?start=0>1</a><a href=?start=20>2</a><a href=?start=40>3</a>",
            "/m?start=40",
        ),
        ("/m", "Zzyx: [1] <a href=/m_2.html>[2]</a>", "/m_2.html"),
        ("/m?page=2", "<a href=?page=3>۳</a> <b>۲</b> <a href=?page=1>۱</a>", "/m?page=3"),
        ("/m", "<b>第1页</b><a href=?page=2>第2页</a>", "/m?page=2"),
        # Saved files.
        ("saved/index.html", "<a href=page-2.html>Next</a>", "saved/page-2.html"),
        ("saved/page-2.html", "<a href=index.html>‹</a><a href=page-3.html>»</a>", "saved/page-3.html"),
        ("saved/1.html", "<a href=2.html>Weiter</a>", "saved/2.html"),
        ("saved/p1.html", f"{CARDS}<a href=p2.html>→</a>", "saved/p2.html"),
        ("saved/mugs.html", f"<b>4</b><a href={SITE}/mugs?page=5>5</a>", "/mugs?page=5"),
    ],
)
def test_the_next_page(url, html, expected):
    assert found(html, url) == expected


@pytest.mark.parametrize(
    ("url", "html"),
    [
        ("/tides", f"<link rel=next href=/storms>{STORY}<a rel=next href=/storms>Next</a>"),
        ("/?p=12", f"{STORY}<a rel=next href=?p=13>Next post</a>"),
        ("/product/12", f"{CARDS}<a href=13>Next</a>"),
        ("/mugs/12", "<h1>Blue mug</h1><p>£4.50</p><a href=13>Next</a>"),
        ("/view?id=12", "<a href=?id=13>›</a>"),
        ("/book/1", "<a href=2>Nächstes Kapitel</a>"),
        ("/book/1", "<a href=2>下一章</a>"),
        ("/guide/a", f"{CARDS}<a href=b title='Installing it'>Next</a>"),
        ("/tides", f"{STORY}<a href=/tides/comment-page-2>Next</a>"),
        ("/", f"<div class=carousel>{CARDS}<a class=next href=/offers>›</a></div>"),
        ("/events", f"{CARDS}<a href=?month=2027-02>Next</a>"),
        ("/events/2027/01", f"{CARDS}<a href=02>›</a>"),
        ("/events", "<td>1<td><a href=/events/2027-01-02>2</a>"),
        ("/shoe", "<b>38</b><a href=?size=39>39</a>"),
        ("/forum", "<a href=/t/7>Tides</a> <a href=/t/7>1</a> <a href=/t/7?page=2>2</a>"),
        ("/mugs?page=3", "<li class='next disabled'><a href=?page=4>Next</a>"),
        ("/mugs?page=3", "<a aria-disabled=true href=?page=4>Next</a>"),
        ("/mugs?page=3", "<a href=?page=2>2</a><b>3</b><a href=?page=3>Next</a>"),
        ("/mugs?page=3", "<a href=?page=1>Next</a>"),
        ("/mugs", "<a href=?page=9>»</a><a href=?page=9>Last ›</a>"),
        ("/mugs", f"{CARDS}<a href=#>Next</a><a href='javascript:go(2)'>Next</a><a href='http://['>Next</a>"),
        ("/mugs", "<a href=https://other.example/?page=2>Next</a>"),
        ("/mugs", f"{CARDS}<a href=/about>More</a><a href=/delivery>Next day delivery</a>"),
    ],
)
def test_what_is_no_next_page(url, html):
    assert found(html, url) is None


def bar(current, numbers, address="/news?page={}".format):
    return " ".join(f"<b>{n}</b>" if n == current else f"<a href={address(n)}>{n}</a>" for n in numbers)


def bare_for(first):
    return lambda number: "/news" if number == first else f"/news?page={number}"


@pytest.mark.parametrize(
    ("url", "html", "expected"),
    [
        ("/news?page=8", "<a href=?page=9>Newer</a><a href=?page=7>Older posts</a>", "/news?page=7"),
        ("/news?page=9", "<a href=?page=8>Next</a>", "/news?page=8"),
        ("/news/page/2", "<a href=3>Zurück</a><a href=1>Weiter</a>", "/news/page/1"),
        ("/news?start=40", "<a href=?start=60>‹</a><a href=?start=20>›</a>", "/news?start=20"),
        ("/news?page=8", "<link rel=prev href=?page=9><link rel=next href=?page=7>", "/news?page=7"),
        ("/news", "<a href=?page=8>Next ›</a><a href=?page=1>»</a>", "/news?page=8"),
        ("/news?page=1", "<a href=?page=2>Previous</a>", None),
        # The bar descends.
        ("/news", bar(9, [9, 8, 7, 1], bare_for(9)), "/news?page=8"),
        ("/news", bar(2, [2, 1], bare_for(2)), "/news?page=1"),
        ("/news?page=8", bar(8, [9, 8, 7], bare_for(9)), "/news?page=7"),
        ("/news?page=7", bar(7, [8, 7, 6]), "/news?page=6"),
        ("/news?page=7", bar(7, [8, 7, 6]) + "<a href=?page=6>Дальше →</a>", "/news?page=6"),
        ("/news?page=1", bar(1, [3, 2, 1]), None),
        # The bar ascends, and only the addresses count down.
        ("/news.htm", bar(1, [1, 2, 3], lambda n: f"/news/{10 - n}.htm"), "/news/8.htm"),
        ("/news/8.htm", bar(2, [1, 2, 3], lambda n: f"{10 - n}.htm"), "/news/7.htm"),
        ("/news/8.htm", f"{CARDS}<a href=9.htm>上页</a><a href=7.htm>下页</a>", "/news/7.htm"),
    ],
)
def test_a_listing_that_counts_down(url, html, expected):
    assert found(html, url) == expected


@pytest.mark.parametrize(
    ("url", "html", "expected"),
    [
        ("/news?page=3", bar(3, [2, 3, 4]) + "<a href=?page=2>Older</a>", "/news?page=4"),
        ("/news?page=3", bar(3, [1, 2, 3]) + "<a href=?page=2>Older</a>", None),
        ("/news?page=2", "<a href=?page=1>Previous</a><a href=?page=1>Next</a>", None),
        ("/news?page=2", "<a href=/news>Next</a>", None),
        ("/page/9", "<a href=8>Next entries »</a>", None),
        ("/page/9", "<div class=nav-next><a href=8>Zzyx</a></div>", None),
        ("/tides/12", f"{STORY}<a href=11>Older</a>", None),
        ("/news/2026", bar(2026, [2026, 2025, 2024], "/news/{}".format), None),
        ("/news", bar(2026, [2026, 2025, 2024], "/news/{}".format), None),
        # The bar is only written backwards.
        ("/news", bar(1, [3, 2, 1], bare_for(1)), "/news?page=2"),
        ("/news?page=3", bar(3, [4, 3, 2, 1], bare_for(1)), "/news?page=4"),
        ("/news?page=3", "<a href=?page=4>Next</a>" + bar(3, [4, 3, 2]), "/news?page=4"),
        ("/news?page=3", "<html lang=he>" + bar(3, [4, 3, 2]), "/news?page=4"),
    ],
)
def test_a_way_back_is_no_countdown(url, html, expected):
    assert found(html, url) == expected


def test_the_ids_of_a_tables_rows_are_no_page_numbers():
    rows = "".join(f"<tr><td><a href=/log/{n}>{n}</a><td>{n}<td>Petrel" for n in range(41, 52))
    assert found(f"<table>{rows}</table>", "/log?after=40") is None
