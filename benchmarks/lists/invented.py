"""Small clean pages, which the corpus lacks: short listings, and detail pages with a strip of cards."""

from collections.abc import Iterator
from random import Random

from benchmarks.lists.corpus import Example, Record
from benchmarks.lists.invented_cards import URL, CardDesign, some_words
from melva_core.document.page import Page

_PATHS = ("/", "/", "/malor", "/ti/ben-su", "/index.html", "/p/12", "/?page=2")


def invented_examples(count: int = 700, seed: int = 0) -> Iterator[Example]:
    random = Random(seed)
    for number in range(count):
        body, records = _listing(random) if number % 5 < 3 else (_detail_page(random), [])
        if random.random() < 0.5:
            menu = "".join(f'<li><a href="/m{at}">{some_words(random, 1)}</a></li>' for at in range(5))
            body = f"<header><ul>{menu}</ul></header><main>{body}</main><div>{some_words(random, 6)}</div>"
        doc = Page("invented", URL + random.choice(_PATHS), body.encode()).document.text_index
        yield Example("invented", str(number), f"invented-{number}", doc, records)


def _cards(design: CardDesign, numbers: range, name: str) -> tuple[str, list[Record]]:
    cards, records = zip(*map(design.card, numbers), strict=True)
    tag = "ul" if design.tag == "li" else "div"
    return f'<{tag} class="{name}">{"".join(cards)}</{tag}>', list(records)


def _listing(random: Random) -> tuple[str, list[Record]]:
    body = f"<h1>{some_words(random, 1, 3)}</h1>" * (random.random() < 0.8)
    body += f"<p>{some_words(random, 3, 25)}</p>" * (random.random() < 0.35)
    body += f"<h2>{some_words(random, 2)}</h2>" * (random.random() < 0.15)
    count = random.choice((2, 2, 3, 3, 4, 5, 6, 8, 12, 20))
    if count > 4 and random.random() < 0.15:  # An archive of titles.
        records = [{"title": some_words(random, 4, 9), "link": f"{URL}/{at}"} for at in range(count)]
        titles = "".join(f'<li><a href="{each["link"]}">{each["title"]}</a></li>' for each in records)
        return f"{body}<ul>{titles}</ul>", records
    groups = random.choice((2, 3, 4)) if count < 5 and random.random() < 0.25 else 1
    design = CardDesign(random, random.choice(CardDesign.KINDS), linked=groups > 1 or random.random() < 0.7)
    name, wrapper = (
        random.choice(("", "", "cards", "list", "grid")),
        random.choice(("{}", "<section>{}</section>")),
    )
    records = []
    for group in range(groups):
        cards, own = _cards(design, range(group * count, (group + 1) * count), name)
        body += wrapper.format(f"<h2>{some_words(random, 1)}</h2>" * (groups > 1) + cards)
        records += own
    return body, records


def _detail_page(random: Random) -> str:
    def paragraphs(least: int, most: int) -> str:
        return "".join(
            f"<p>{some_words(random, 12, random.choice((25, 60)))}.</p>"
            for _ in range(random.randint(least, most))
        )

    title = f"<h1>{some_words(random, 1, 4)}</h1>"
    kind = random.choice(
        ("product", "product", "product", "product", "article", "article", "manual", "facts", "facts")
    )
    if kind == "manual":
        sections = (
            f"<h2>{some_words(random, 2)}</h2>{paragraphs(1, 3)}" for _ in range(random.randint(2, 6))
        )
        wrapper = random.choice(("{}", "<section>{}</section>"))
        return title + paragraphs(0, 1) + "".join(map(wrapper.format, sections))
    if kind == "facts":
        return title + paragraphs(0, 1) * (random.random() < 0.5) + _facts(random) + paragraphs(0, 1)
    own = f"<p>£{random.randint(2, 90)}.00</p><p>{some_words(random, 2, 6)}</p>"
    own += paragraphs(0, random.randint(0, 1))
    heading = f"<h2>{some_words(random, 2)}</h2>" * (random.random() < 0.5)
    name = random.choice(("", "", "", "related", "comments") if kind == "product" else ("", "comments"))
    design = CardDesign(
        random,
        "forum" if name == "comments" else "shop" if kind == "product" else "news",
        linked=random.random() < 0.8,
    )
    strip, _ = _cards(
        design, range(random.randint(2, 30 if name == "comments" else 6)), random.choice(("", "cards"))
    )
    own = own if kind == "product" else paragraphs(2, 4)
    return title + own + (f'<section class="{name}">{heading}{strip}</section>' if name else heading + strip)


def _facts(random: Random) -> str:
    """Labels with their values, of which one may be a price, a date or a link."""
    holder, pair = random.choice(
        (
            ("dl", "<dt>{}</dt><dd>{}</dd>"),
            ("dl", "<div><dt>{}</dt><dd>{}</dd></div>"),
            ("div", "<div><i>{}</i><span>{}</span></div>"),
            ("section", "<p><b>{}</b> <span>{}</span></p>"),
            ("ul", "<li><b>{}:</b> <span>{}</span></li>"),
            ("div", '<div class="row"><span class="key">{}</span> <span class="value">{}</span></div>'),
        )
    )
    values = ["£25", "4 May 2026", f'<a href="/maker">{some_words(random, 1)}</a>', "12 kg", "No. 7"]
    values += (some_words(random, 1, 3) for _ in range(5))
    pairs = (
        pair.format(some_words(random, 1, 2), each)
        for each in random.sample(values, random.choice((2, 2, 3, 3, 4, 5, 8)))
    )
    return f"<{holder}>{''.join(pairs)}</{holder}>"
