"""Made-up cards with their records, in words of no language, and with or without telling class names."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from benchmarks.lists.corpus import Record

URL = "https://invented.example"
_SYLLABLES = ("ma", "lor", "ti", "ben", "su", "ka", "del", "o", "ri", "van")
_DATES = (
    *("2026-05-{}", "{} May 2026", "May {}, 2026", "{}.05.2026", "{} mars 2026", "2026年5月{}日", "{} May"),
    *("Sat {} May, 19:30", "{} days ago", "vor {} Tagen", "{}/05/2026", "Sa {}.05. 20:00"),
)
_PRICES = ("£{}.50", "${}.00", "{},90 €", "€{}", "{}00円", "{} zł", "{}.000 €", "From £{}")


def some_words(random: Random, least: int, most: int = 0) -> str:
    count = random.randint(least, most or least)
    return " ".join("".join(random.choices(_SYLLABLES, k=2)) for _ in range(count)).capitalize()


class _Part(NamedTuple):
    field: str  # Its usual name, or "" if it has none.
    tag: str
    classes: str  # One of these words names it.
    value: Callable[[], str]
    folder: str = ""  # Of the pages that it links to.
    before: str = ""
    share: float = 1.0  # Of the cards that have it.


class CardDesign:
    """One site's way of showing one kind of record."""

    KINDS = ("shop", "shop", "news", "news", "forum", "job", "event", "home", "plain")

    def __init__(self, random: Random, kind: str, *, linked: bool) -> None:
        self._random, self._kind = random, kind
        self.tag = random.choice(("li", "div", "article"))
        self._is_linked = linked and kind != "forum"
        self._link = random.choice(("title", "title", "title", "button", "card"))
        self._is_pictured, self._folder = random.random() < 0.4, random.choice(("", "/p", "/item", "/lorti"))
        self._titles_have_brand = random.random() < 0.3
        self._parts = self._choose_parts()
        style = random.choice(("none", "telling", "telling", "telling", "foreign"))
        self._classes = [
            {
                "none": "",
                "telling": random.choice(part.classes.split()),
                "foreign": some_words(random, 1).lower(),
            }[style]
            for part in self._parts
        ]
        self._name = "" if style == "none" else random.choice(("card", "item", "entry", "tile", kind))

    def card(self, number: int) -> tuple[str, Record]:
        link, record, inner = f"{self._folder}/{number + 1}", {}, ""
        for part, name in zip(self._parts, self._classes, strict=True):
            if self._random.random() < part.share:
                text = part.value()
                if part.field == "title" and self._titles_have_brand and "brand" in record:
                    text = f"{record['brand']} {text}"
                record[part.field] = text
                if part.field == "title" and self._is_linked and self._link == "title":
                    text = f'<a href="{link}">{text}</a>'
                elif part.folder and self._link != "card":
                    text = f'<a href="/{part.folder}/{text.lower().replace(" ", "-")}">{text}</a>'
                inner += f" {part.before} {_element(part.tag, name, text)}"
        inner = f'<img src="/{number}.jpg">' * self._is_pictured + inner
        if self._is_linked:
            record["link"] = URL + link
            ways = {
                "title": inner,
                "button": f'{inner} <a href="{link}">Details</a>',
                "card": f'<a href="{link}">{inner}</a>',
            }
            inner = ways[self._link]
        record.pop("", None)
        return _element(self.tag, self._name, inner), record

    def _choose_parts(self) -> list[_Part]:
        random = self._random
        choice, dates, prices = random.choice, random.choice(_DATES), random.choice(_PRICES)

        def words(least: int, most: int = 0) -> Callable[[], str]:
            return lambda: some_words(random, least, most)

        def few(size: int) -> Callable[[], str]:
            pool = [some_words(random, 1, size).title() for _ in range(choice((2, 4, 12)))]
            return lambda: choice(pool)

        def figure(*forms: str) -> Callable[[], str]:
            form = choice(forms)
            return lambda: form.format(random.randint(10, 28))

        def inline(field: str, classes: str, value: Callable[[], str], **rest: object) -> _Part:
            return _Part(field, choice(("span", "span", "p", "div")), classes, value, **rest)

        length = choice(((1, 1), (2, 2), (1, 3), (2, 5), (4, 9)))
        title = _Part(
            "title",
            choice(("h2", "h3", "h3", "h4", "span", "b", "div")),
            "title name heading",
            words(*length),
        )
        date = _Part("date", choice(("time", "span", "p")), "date day when meta published", figure(dates))
        price = inline("price", "price cost amount now", figure(prices), share=choice((1, 1, 1, 0.7)))
        text = _Part(
            "text", "p", "summary excerpt description teaser body", lambda: some_words(random, 7, 30) + "."
        )
        author = inline(
            "author",
            "author byline user",
            few(2),
            folder=choice(("", "author", "user")),
            before=choice(("", "", "by", "von")),
        )
        if random.random() < 0.2:
            names, by = few(2), choice(("By", "by", "Von", "Par", "Por"))
            author = author._replace(value=lambda: f"{by} {names()}", before="")
        badge = inline("", "badge flag label", choice((lambda: "Lorti", few(1))), share=choice((0.3, 0.6)))
        speaker = inline("", "speaker artist host", words(2))
        street = inline("", "address street", figure("{} Malor Road", "Tibenweg {}"))
        towns, form = few(2), choice(("{}", "{}", "{}, Mabenia", "{}, LO", "10115 {}"))
        place = inline("location", "location town city venue area", lambda: form.format(towns()))
        note = inline(
            "",
            "note info size colour badge status level",
            choice((few(1), words(1, 3))),
            share=choice((1, 1, 0.3)),
        )
        label = inline("category", "category kicker section tag", few(1), folder=choice(("", "category")))
        count = inline(
            "", "count meta stats", figure("{} replies", "{} kg", "{} min", "No. {}", "{}", "{} m²")
        )
        reviews = inline(
            "review_count", "reviews rating-count count", figure("({})", "{} reviews", "({} avis)"), share=0.8
        )
        brand = inline("brand", "brand vendor manufacturer", few(2), folder=choice(("", "", "brand")))
        offer = price._replace(field="", classes="member bundle extra", share=0.4)
        postage = inline("", "shipping delivery", figure("Postage £{}", "+ {} € Versand"))
        pay = inline("", "salary pay", figure("Salary: £{},000", "Pay: ${} per hour"))
        other_date = date._replace(
            field="", classes="updated joined deadline", before=choice(("Updated:", "Closes:"))
        )
        company = inline("", "company employer", few(3), folder=choice(("", "", "company")))
        # What may stand before the title, what every card has, and what some designs add.
        lead, always, extras = {
            "shop": (
                [badge, brand],
                [title, *[offer] * (random.random() < 0.2), price],
                [note, reviews, text, postage, count],
            ),
            "news": ([label, date], [title], [date, author, text, text, count]),
            "forum": ([], [author, date, text], [count, other_date]),
            "job": ([company], [title, company, place], [pay, date, note, text, other_date]),
            "event": ([date, label], [title, date], [speaker, place, price, text, note]),
            "home": ([price], [title, price], [street, place, count, note]),
            "plain": ([], [title, place._replace(field=""), count], [note, text]),
        }[self._kind]
        parts = [
            *(p for p in lead if random.random() < 0.3),
            *always,
            *(p for p in extras if random.random() < 0.35),
        ]
        # Two plain texts with no link might as well be a label and its value.
        return list(
            dict.fromkeys([*parts, *[date] * (self._kind in ("job", "news") and not self._is_linked)])
        )


def _element(tag: str, name: str, inner: str) -> str:
    return f'<{tag} class="{name}">{inner}</{tag}>' if name else f"<{tag}>{inner}</{tag}>"
