import json

import pytest

from tests.item_pages import PROSE, item, ld, meta

TITLE = "Tides of the north"


def article(byline, after="", before="", **page):
    return item(f"{before}<article><h1>{TITLE}</h1>{byline}{PROSE}</article>{after}", **page)


def credits(byline, **page):
    found = article(byline, **page) or {}
    return found.get("author"), found.get("date")


@pytest.mark.parametrize(
    ("lang", "byline", "authors"),
    [
        ("en", "<p>By Ada Marsh | 5 March 2031</p>", ["Ada Marsh"]),
        ("en", "<p>By Ada Marsh on March 5, 2031</p>", ["Ada Marsh"]),
        ("en", "<p>Posted on March 5, 2031 by Ada Marsh</p>", ["Ada Marsh"]),
        ("en", "<p>By A. Marsh and Bo Ek, Staff Writers</p><p>March 5, 2031</p>", ["A. Marsh", "Bo Ek"]),
        (
            "en",
            '<p>by <a href="/u/1">Ada Marsh</a>, <a href="/u/2">Bo Ek</a> '
            'in <a href="/c">Sea Life</a> <time datetime="2031-03-05">today</time>',
            ["Ada Marsh", "Bo Ek"],
        ),
        ("en", '<a rel="author" href="/u/1">marsh</a> <span class="date">2031-03-05</span>', ["marsh"]),
        ("en", '<aside><span class="author">Ada Marsh</span> <span>5 Mar 2031</span></aside>', ["Ada Marsh"]),
        (
            "de",
            "<p>Von Jörg von Tal und Ute Kern</p><p>05.03.2031, 14:30 Uhr</p>",
            ["Jörg von Tal", "Ute Kern"],
        ),
        ("fr", "<p>Par Léa Roux, le 5 mars 2031</p>", ["Léa Roux"]),
        ("fr", "<p>Publié le 5 mars 2031 à 10h30 par Léa Roux</p>", ["Léa Roux"]),
        ("es", "<p>Por Inés Ortega y Gasol · 5 de marzo de 2031</p>", ["Inés Ortega y Gasol"]),
        ("it", "<div>di <b>Ugo De Neri</b></div><div>5 marzo 2031</div>", ["Ugo De Neri"]),
        ("pl", "<dl><dt>Autor</dt><dd>Ola Wilk</dd><dt>Data</dt><dd>5 marca 2031</dd></dl>", ["Ola Wilk"]),
        ("ru", "<p>Автор: Вера Орлова</p><p>5 марта 2031, 09:12</p>", ["Вера Орлова"]),
        ("tr", "<p>Yazar: Işıl Kaya</p><p>5 Mart 2031 Çarşamba</p>", ["Işıl Kaya"]),
        ("ar", "<p>بقلم: ليلى حداد</p><p>5 مارس 2031</p>", ["ليلى حداد"]),
        ("zh", "<p>2031年03月05日 09:12 来源：海港报 作者：林海、周舟</p>", ["林海", "周舟"]),
        ("ja", "<p>文：海野 波子</p><p>2031年3月5日 公開</p><p>2031年4月1日 更新</p>", ["海野 波子"]),
        ("ko", "<p>김바다 기자</p><p>입력 2031.03.05 09:12 수정 2031.04.01 10:00</p>", ["김바다"]),
    ],
)
def test_a_byline_is_read_with_no_metadata(lang, byline, authors):
    assert article(byline, lang=lang) == {
        "type": "Article",
        "title": TITLE,
        "author": authors,
        "date": "2031-03-05",
    }


@pytest.mark.parametrize(
    ("markup", "date"),
    [
        ("<p>Updated 1 April 2031</p>", None),
        ("<p>Last updated: <time datetime='2031-04-01'>1 April</time></p>", None),
        ("<time class='modified' datetime='2031-04-01'>1 April</time>", None),
        ("<p>Updated 1 April 2031. Published 5 March 2031</p>", "2031-03-05"),
        ("<p>5 March 2031 (updated 1 April 2031)</p>", "2031-03-05"),
        ("<time class='published updated' datetime='2031-03-05T09:00Z'>Wed</time>", "2031-03-05T09:00Z"),
        ("<p>5 March 2031</p><p>1 April 2031</p>", None),
        ("<p>05/03/2031</p>", None),
        ("<p>Deadline: 1 April 2031</p>", None),
        ("<p>The quay closes on 1 April 2031.</p>", None),
        ("<table><tr><th>Born<td>1 April 1931</table>", None),
        ("<figure><figcaption>The quay, 1 April 2030</figcaption></figure>", None),
    ],
)
def test_only_the_date_of_publishing_is_given(markup, date):
    assert credits(f"<p>By Ada Marsh</p>{markup}") == (["Ada Marsh"], date)


def test_the_address_tells_the_day_from_the_month():
    assert credits("<p>05/03/2031</p>", url="https://post.example/2031/05/03/tides") == (None, "2031-05-03")


def test_the_folder_of_a_saved_page_tells_no_date():
    for url in ("tides.html", "/saved/2031-05-03/tides.html"):
        assert credits("<p>By Ada Marsh, 05/03/2031</p>", url=url, lang="de") == (["Ada Marsh"], "2031-03-05")


@pytest.mark.parametrize(
    "markup",
    [
        "<p>By Harbour Post</p>",
        "<p>Photo by Bo Ek</p>",
        "<figure><figcaption>By Bo Ek</figcaption></figure>",
        "<p>By Monday the quay was dry</p>",
        "<h2>By The Sea</h2>",
        "<blockquote>Rain again. <span class='author'>Bo Ek</span></blockquote>",
    ],
)
def test_other_names_are_no_author(markup):
    assert credits(f"<p>5 March 2031</p>{markup}") == (None, "2031-03-05")


@pytest.mark.parametrize(
    "place",
    [
        {"after": "<div id='comments'><b class='author'>Bo Ek</b><time datetime='2031-04-01'>1</div>"},
        {"after": "<aside><a href='/b'>Gulls</a> by Bo Ek <time datetime='2031-04-01'>then</time></aside>"},
        {"after": "<footer><p>Published 1 April 2031</p><p>By Bo Ek</p></footer>"},
        {"before": "<div>Tuesday, 1 April 2031</div>"},
    ],
)
def test_the_rest_of_the_page_does_not_sign_the_article(place):
    assert article("", **place) == {"type": "Article", "title": TITLE}


def test_a_byline_may_stand_above_the_heading_or_below_the_text():
    body = f"<article><p class='date'>5 March 2031</p><h1>{TITLE}</h1>{PROSE}<p>Text: Ada Marsh</p></article>"
    assert item(body) == {"type": "Article", "title": TITLE, "author": ["Ada Marsh"], "date": "2031-03-05"}


def test_the_heading_is_not_the_name_of_the_site():
    body = f"<header><h1>Harbour Post</h1></header><div><h3>{TITLE}</h3><p>By Ada Marsh</p>{PROSE}</div>"
    assert item(body, f"<title>{TITLE} | Harbour Post</title>")["title"] == TITLE


def test_a_shown_date_wins_over_a_tag_that_may_date_the_last_change():
    assert credits("<p>5 March 2031</p>", head=meta(date="2031-04-01")) == (None, "2031-03-05")


def test_the_scripts_of_a_page_supply_what_it_does_not_show():
    other = {"title": "Gulls", "publishedAt": "2030-01-01"}
    own = {"title": TITLE, "published_at": "2031-03-05T09:00:00Z", "authors": [{"name": "Ada Marsh"}]}
    script = f'<script type="application/json">{json.dumps({"next": other, "props": {"post": own}})}</script>'
    assert credits("", after=script) == (["Ada Marsh"], "2031-03-05T09:00:00Z")


@pytest.mark.parametrize(
    ("byline", "date"),
    [
        ("By Ada Marsh Wednesday, March 5, 2031", "2031-03-05"),
        ("By Ada Marsh Published March 5, 2031", "2031-03-05"),
        ("By Ada Marsh Last updated March 5, 2031", None),
        ("By Ada Marsh<p><b>Updated:</b> Wednesday <i>March 5, 2031</i>", None),
        ("By Ada Marsh<p>Updated 10:30 AM <i>March 5, 2031</i>", None),
        ("Reviewed by <a href=/author/bo>Bo Ek</a><p>Written by <a href=/author/ada>Ada Marsh</a>", None),
        ("By Ada Marsh, Senior Analyst, Acme Ltd", None),
        ("By Ada Marsh, Associated Press", None),
        ("By Ada Marsh / Photo Bo Ek", None),
        ("By Ada Marsh<p>Applications close 9 May 2031", None),
    ],
)
def test_what_stands_by_the_name_is_neither_author_nor_date(byline, date):
    assert credits(f"<p>{byline}</p>") == (["Ada Marsh"], date)


@pytest.mark.parametrize(
    "byline",
    [
        "By Ada Marsh, PhD, and Bo Ek",
        "By Ada Marsh, M.Sc., RD and Bo Ek, MD",
        "By Ada Marsh, Senior Analyst, and Bo Ek",
        "By Ada Marsh, Jr., Bo Ek",
    ],
)
def test_a_degree_or_a_post_may_stand_between_two_authors(byline):
    assert credits(f"<p>{byline}</p>")[0] == ["Ada Marsh", "Bo Ek"]


def test_a_name_deep_in_a_block_that_is_named_for_the_author():
    name = '<span><a href="/latest?author=am"><span>Ada Marsh</span></a></span>'
    byline = (
        f'<div class="article-author"><i></i>{name} <span>Wednesday, March 5, 2031 @ 11:10 PM</span></div>'
    )
    assert credits(byline) == (["Ada Marsh"], "2031-03-05")


def test_a_box_that_is_marked_as_the_author_gives_the_name_alone():
    box = (
        '<div itemprop="author"><a href="/u/1">Ada Marsh</a><br>Writes on tides <a href="/f">Follow</a></div>'
    )
    body = f"""<article itemscope itemtype="https://schema.org/Article"><h1 itemprop="headline">{TITLE}</h1>
        <p>By <span itemprop="author">Ada Marsh</span></p>{PROSE}{box}</article>"""
    assert item(body)["author"] == ["Ada Marsh"]


@pytest.mark.parametrize("author", [{"@type": "Person", "url": "/u/1"}, {"@id": "/u/1"}, "/u/1"])
def test_an_author_that_is_referred_to_by_address(author):
    story = {"@type": "Article", "headline": TITLE, "author": author}
    people = (
        {"@type": "Person", "name": name, "url": url}
        for name, url in (("Bo Ek", "/u/2"), ("Ada Marsh", "/u/1"))
    )
    assert credits("", head=ld(story, *people))[0] == ["Ada Marsh"]


@pytest.mark.parametrize(
    ("stated", "byline", "date"),
    [
        ("Tue, 07/11/2023 - 17:57", "<p>11 July 2023</p>", "2023-07-11"),
        ("Tue, 07/11/2023 - 17:57", "", "2023-11-07"),
        ("Wed, 03/05/2031", "", "2031-03-05"),
    ],
)
def test_a_shown_date_or_a_weekday_tells_the_order_of_a_stated_one(stated, byline, date):
    head = meta(og__type="article", article__published_time=stated)
    assert credits(f"<p>By Ada Marsh</p>{byline}", head=head, lang="en-GB")[1] == date


@pytest.mark.parametrize(
    ("markup", "date"),
    [
        ('<abbr class="published" title="2031-03-05T10:15:00Z">10:15 am</abbr>', "2031-03-05T10:15:00Z"),
        ('<span class="date" title="5 March 2031">2 days ago</span>', "2031-03-05"),
        (
            '<time class="modified" datetime="2031-04-01">5 March 2031 | Updated 1 April 2031</time>',
            "2031-03-05",
        ),
    ],
)
def test_an_element_may_spell_out_the_date_or_one_of_two(markup, date):
    assert credits(f"<p>By Ada Marsh</p>{markup}")[1] == date


@pytest.mark.parametrize(
    ("markup", "authors"),
    [
        (
            '<p class="byline">By <a href="/1">Ada Marsh</a> and <a href="/2">Bo Ek</a></p>',
            ["Ada Marsh", "Bo Ek"],
        ),
        ('<a href="/author/1">Ada Marsh</a> <a href="/topic/1">Town Hall</a>', ["Ada Marsh"]),
        ('<a href="/topic/1">Town Hall</a>', None),
        ("<p>Press Release</p>", None),
    ],
)
def test_capitals_beside_a_date_are_not_enough_for_a_name(markup, authors):
    menu = '<nav><a href="/sport">Sport Desk</a></nav>'
    assert credits(f"<p>5 March 2031</p>{markup}", before=menu) == (authors, "2031-03-05")


def test_an_unsigned_article_has_no_teasers_author_or_date():
    teasers = "".join(
        f"<div class=tile><a href=/{day}>What the harbour master saw on day {day}</a>"
        f"<p class=author>By {name}</p><p class=date>{day} March 2031</p></div>"
        for day, name in enumerate(("Bo Ek", "Ute Kern", "Ivo Holt"), 1)
    )
    assert credits("", after=teasers) == (None, None)
    assert credits("<p>20 March 2031</p>", after=teasers) == (None, "2031-03-20")


def test_a_phrase_that_begins_with_a_particle_is_no_name():
    assert credits("<p>Übernommen von der Neuen Küstenpost</p>", lang="de")[0] is None


@pytest.mark.parametrize(("other", "day"), [("25/02/2031", "2031-03-05"), ("02/25/2031", "2031-05-03")])
def test_another_date_of_the_page_tells_whether_the_day_comes_first(other, day):
    assert credits("<p>By Ada Marsh, 05/03/2031</p>", after=f"<footer>{other}</footer>")[1] == day


def test_an_item_that_is_the_whole_page_has_no_teaser_s_author():
    by = "<span itemprop=author itemscope itemtype=https://schema.org/Person><b itemprop=name>{}</b></span>"
    body = (
        f"<div itemscope itemtype=https://schema.org/Article><h1 itemprop=headline>{TITLE}</h1>"
        f"{by.format('Ada Marsh')}{PROSE}<div class=related><b>Ebb</b>{by.format('Bo Ek')}</div></div>"
    )
    assert item(body)["author"] == ["Ada Marsh"]
