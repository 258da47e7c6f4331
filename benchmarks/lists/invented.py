"""Small clean pages, which the corpus lacks: short listings, and detail pages with a strip of cards."""

from collections.abc import Iterator
from random import Random

from benchmarks.lists.corpus import Example
from melva_core.document.page import Page

_SYLLABLES = ("ma", "lor", "ti", "ben", "su", "ka", "del", "o", "ri", "van")


def invented_examples(count: int, seed: int = 0) -> Iterator[Example]:
    random = Random(seed)
    for number in range(count):
        is_listing = number % 2 == 0
        body = _listing(random) if is_listing else _detail_page(random)
        if random.random() < 0.5:
            menu = "".join(f'<li><a href="/m{at}">{_words(random, 1)}</a></li>' for at in range(5))
            body = f"<header><ul>{menu}</ul></header><main>{body}</main><div>{_words(random, 6)}</div>"
        doc = Page("invented", "https://invented.example/", body.encode()).document.text_index
        yield Example("invented", str(number), f"invented-{number}", doc, None if is_listing else [])


def _words(random: Random, count: int) -> str:
    return " ".join("".join(random.choices(_SYLLABLES, k=2)) for _ in range(count)).capitalize()


def _cards(random: Random, count: int, *, linked: bool, priced: bool) -> str:
    tag, title = random.choice(("li", "div", "article")), random.choice(("h2", "h3", "span", "b"))
    has_classes, has_image, is_dated = (random.random() < 0.5 for _ in range(3))
    notes = random.choices((1, 2, 12), k=random.randint(0 if priced or is_dated else 1 if linked else 2, 2))

    def element(tag: str, name: str, inner: str) -> str:
        return f'<{tag} class="{name}">{inner}</{tag}>' if has_classes else f"<{tag}>{inner}</{tag}>"

    def card(number: int) -> str:
        name = _words(random, random.randint(1, 4))
        fields = [element(title, "name", f'<a href="/{number}">{name}</a>' if linked else name)]
        fields += [f'<img src="/{number}.jpg">'] * has_image
        fields += [element("p", f"note-{'ab'[at]}", _words(random, size)) for at, size in enumerate(notes)]
        if priced:
            fields.append(element("span", "price", f"£{random.randint(2, 90)}.50"))
        elif is_dated:
            fields.append(element("time", "day", f"2026-05-{random.randint(10, 28)}"))
        return element(tag, "card", " ".join(fields))

    return element("ul" if tag == "li" else "div", "cards", "".join(map(card, range(count))))


def _listing(random: Random) -> str:
    head = f"<h1>{_words(random, 2)}</h1>" * (random.random() < 0.8)
    head += f"<p>{_words(random, random.randint(3, 25))}</p>" * (random.random() < 0.4)
    head += f"<h2>{_words(random, 2)}</h2>" * (random.random() < 0.15)
    count = random.choice((2, 2, 3, 3, 4, 5, 8, 12))
    if count > 4 and random.random() < 0.2:  # An archive of titles.
        titles = (
            f'<li><a href="/{at}">{_words(random, random.randint(4, 9))}</a></li>' for at in range(count)
        )
        return f"{head}<ul>{''.join(titles)}</ul>"
    return head + _cards(random, count, linked=random.random() < 0.65, priced=random.random() < 0.5)


def _detail_page(random: Random) -> str:
    def paragraphs(count: int) -> str:
        return "".join(f"<p>{_words(random, random.randint(12, 60))}.</p>" for _ in range(count))

    title, kind = f"<h1>{_words(random, 3)}</h1>", random.choice(("product", "product", "article", "manual"))
    if kind == "manual":
        sections = (
            f"<h2>{_words(random, 2)}</h2>{paragraphs(random.randint(1, 3))}"
            for _ in range(random.randint(2, 6))
        )
        wrapper = random.choice(("{}", "<section>{}</section>"))
        return title + paragraphs(random.randint(0, 1)) + "".join(map(wrapper.format, sections))
    if kind == "product":
        own = (
            f"<p>£{random.randint(2, 90)}.00</p><p>{_words(random, 5)}</p>{paragraphs(random.randint(0, 1))}"
        )
    else:
        own = paragraphs(random.randint(2, 5))
    heading = f"<h2>{_words(random, 2)}</h2>" * (random.random() < 0.85)
    name = random.choice(("", "", "related", "comments"))
    count = random.randint(2, 30 if name == "comments" else 6)
    strip = _cards(
        random, count, linked=random.random() < 0.8, priced=kind == "product" and name != "comments"
    )
    return f'{title}<div>{own}</div><section class="{name}">{heading}{strip}</section>'
