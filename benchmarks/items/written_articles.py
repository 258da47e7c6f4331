"""Small articles that are put together from parts, with their right author and date.

The corpus is mostly English and seldom has a byline without class names. These pages make up for both.
"""

import json
from collections.abc import Iterator
from datetime import date, timedelta
from random import Random
from typing import NamedTuple

from babel.dates import format_date

from melva_core.document.page import Page


class _Language(NamedTuple):
    by: str
    author: str
    published: str
    updated: str
    other_day: str  # The label of a date that is not the page's.
    names: str
    phrases: str  # They have the shape of a name.


_LANGUAGES = {
    "en": _Language(
        "By", "Author", "Published", "Updated", "Deadline", "Ivy Holt,Tom Reyes,Nell Okafor,Sam Birch",
        "Local News,Key Points,Open Water,Long Reads",
    ),
    "de": _Language(
        "Von", "Autorin", "Veröffentlicht", "Aktualisiert", "Termin", "Eva Roth,Jan Moser,Pia Lenz,Uwe Kuhn",
        "Zum Thema,Neue Wege,Kurze Fassung,Aus Aller Welt",
    ),
    "fr": _Language(
        "Par", "Auteur", "Publié le", "Mis à jour le", "Séance", "Zoé Marin,Luc Abadie,Inès Faure,Rémi Colas",
        "Grand Angle,Vie Locale,Haute Loire,En Bref",
    ),
    "es": _Language(
        "Por", "Autor", "Publicado", "Actualizado", "Plazo", "Ana Soler,Iván Prado,Rosa Quiroga,Leo Ferrer",
        "Medio Ambiente,Última Hora,Castilla Norte,En Breve",
    ),
    "ru": _Language(
        "Автор:", "Текст", "Опубликовано", "Обновлено", "Срок", "Анна Белова,Илья Котов,Нина Седых,Олег Рудь",
        "Главные Новости,Дальний Восток,Нижний Город,Наш Край",
    ),
    "ja": _Language(
        "文：", "著者", "公開", "更新", "締切", "森田 葵,川口 誠,小野 花,青木 蓮", "社会,経済,地域,特集"
    ),
}  # fmt: skip
_AUTHORS = (
    *["<p>{by} {name}</p>"] * 3,
    "<div>{by} <b>{name}</b></div>",
    '<p>{by} <a href="/u/7">{name}</a></p>',
    '<p class="byline">{by} {name}</p>',
    "<p>{by} {name}, {second}</p>",
    '<p>{by} <a href="/u/7">{name}</a>, <a href="/u/8">{second}</a> · <a href="/topic/3">{phrase}</a></p>',
    '<span class="author">{name}</span>',
    '<aside><span class="author">{name}</span></aside>',
    '<a rel="author" href="/u/7">{name}</a>',
    '<a rel="author" href="/u/7">{user}</a>',
    '<ul><li><a href="/author/7">{name}</a></li><li><a href="/topic/3">{phrase}</a></li></ul>',
    '<div class="post-author"><span><a href="/u/7"><span>{name}</span></a></span></div>',
    "<p>{author}: {name}</p>",
    "<dl><dt>{author}</dt><dd>{name}</dd></dl>",
)
_DATES = (
    *["<p>{day}</p>"] * 3,
    "<div>{day}, 08:45</div>",
    "<span>{day}</span>",
    '<p class="date">{day}</p>',
    "<p>{published} {day}</p>",
    '<time datetime="{iso}">{day}</time>',
    '<time datetime="{iso}T08:45:00Z">08:45</time>',
    '<abbr class="published" title="{iso}T08:45:00Z">08:45</abbr>',
    "<p>{day} | {updated} {later}</p>",
    "<p>{updated} {later}</p><p>{published} {day}</p>",
    "<dl><dt>Date</dt><dd>{day}</dd></dl>",
)
_BOTH = (
    "<p>{by} {name} | {day}</p>",
    "<p>{by} {name}, {day}</p>",
    "<p>{published} {day} {by} {name}</p>",
    "<p>{day} 08:45 {author}: {name}</p>",
    '<aside><span class="author">{name}</span> <span>{day}</span></aside>',
)
# What stands by a byline, or in its place, and is none.
_BESIDE = (
    "<p>{other_day} {later}</p>",
    "<p>The lock will be shut on {later}.</p>",
    "<p>Entries close {later}</p>",
    '<p class="credit">{phrase}, {earlier}</p>',
    "<h2>{by} {phrase}</h2>",
    "<h2>{phrase}</h2>",
    "<p>{phrase}</p>",
    '<a href="/topic/3">{phrase}</a>',
)
_BELOW = (
    '<div id="comments"><b class="author">{other}</b> <time datetime="{later_iso}">{later}</time></div>',
    '<aside><a href="/next">{phrase}</a> {by} {other} <time datetime="{later_iso}">{later}</time></aside>',
    '<section><h2>{phrase}</h2><b>{other}</b> <time datetime="{later_iso}">{later}</time><p>Yes.</section>',
    '<section><h2>{phrase}</h2><li><a href="/next">{phrase}</a> <b class="author">{other}</b></section>',
    "<footer><p>{published} {later}</p><p>{by} {other}</p></footer>",
    "",
)
_SENTENCE = "The new lock gates were hung in the autumn, and the first boats went through before the frost. "


def written_articles(count: int) -> Iterator[tuple[Page, str | None, str | None]]:
    """Each page with its author and its date, which are None where it gives none."""
    chance = Random(0)
    for number in range(count):
        tag = chance.choice(["en", *_LANGUAGES])
        language = _LANGUAGES[tag]
        name, second, other = chance.sample(language.names.split(","), 3)
        day = date(2024, 1, 14) + timedelta(chance.randrange(700))
        style = chance.choice(["long", "long", "full"])
        days = {"day": day, "later": day + timedelta(23), "earlier": day - timedelta(400)}
        slots = {key: format_date(each, style, tag) for key, each in days.items()} | language._asdict()
        slots |= {
            "name": name,
            "second": second,
            "other": other,
            "user": chance.choice(["holt", "ivy_h", "tomr"]),
        }
        slots |= {"iso": str(day), "later_iso": str(days["later"])}
        slots["phrase"] = chance.choice(language.phrases.split(","))
        head, body = _parts(chance, name, day)
        signers = [slots[key] for key in ("user", "name", "second") if f"{{{key}}}" in body]
        author = ", ".join(signers) or (name if "author" in head else None)
        is_dated = "{day}" in body or "{iso}" in body or str(day) in head
        markup = f'<html lang="{tag}"><meta charset="utf-8">{head}<body>{body.format(**slots)}'
        url = "https://canal-times.example/news/locks"
        yield Page(f"written{number % 40}", url, markup.encode()), author, str(day) if is_dated else None


def _parts(chance: Random, name: str, day: date) -> tuple[str, str]:
    """A head, and a body with slots."""

    def some(parts: tuple[str, ...], share: float) -> str:
        return chance.choice(parts) if chance.random() < share else ""

    author, dated = (
        (some(_BOTH, 1), "") if chance.random() < 0.25 else (some(_AUTHORS, 0.7), some(_DATES, 0.7))
    )
    above, below = "", ""
    if (draw := chance.random()) < 0.08:
        above, dated = dated, ""
    elif draw < 0.22 and ("{by}" in author or "{author}" in author):
        below, author = chance.choice([author, f"<footer>{author}</footer>"]), ""
    lines = [author, dated] if chance.random() < 0.7 else [dated, author]
    lines.append(some(_BESIDE, 0.5))
    prose = f"<p>{_SENTENCE * chance.randint(1, 4)}</p>" * chance.randint(2, 8)
    holder = "article" if below else chance.choice(["article", "article", "main", "div"])
    top = some(("<div>{later}</div>", '<header><a href="/">{phrase}</a></header>'), 0.4)
    text = f"{above}<h1>New gates for the lock</h1>{''.join(lines)}{prose}{below}"
    head = "<title>New gates for the lock</title>" * chance.randint(0, 1)
    if "{user}" not in author and chance.random() < 0.2:
        stated = {"author": chance.choice([name, {"name": name}]), "datePublished": str(day)}
        story = {"@type": "Article", "headline": "New gates for the lock"}
        story |= chance.sample(list(stated.items()), chance.randint(1, 2))
        head += f'<script type="application/ld+json">{json.dumps(story)}</script>'
    elif "{day}" in author + dated and chance.random() < 0.15:
        head += f'<meta name="date" content="{day + timedelta(23)}">'
    elif "{day}" not in text and "{iso}" not in text and chance.random() < 0.15:
        head += f'<meta name="dc.date" content="{day}">'
    if not (above or below) and chance.random() < 0.15:
        return head, text
    after = some(_BELOW, 1)
    if after.startswith("<section>") and chance.random() < 0.5:
        text, after = text + after, ""
    return head, f"{top}<{holder}>{text}</{holder}>{after}"
