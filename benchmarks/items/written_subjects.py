"""Small pages of each kind, written for the purpose. The corpus has only large ones."""

from collections.abc import Iterator
from random import Random

from benchmarks.choices.subjects import LabelledPage
from melva_core.document.page import Page

_SENTENCE = (
    "The wardens walked the whole length of the dyke before dawn, and noted where the turf had slipped. "
)
_SHORT, _PROSE = f"<p>{_SENTENCE}</p>", f"<p>{_SENTENCE * 3}</p>"
_FRAMES = (
    "{}",
    "<article>{}</article>",
    "<nav><a href=/>Home</a> <a href=/all>All</a></nav><main>{}</main><footer>© Fen Board</footer>",
    "<div id=top><a href=/>Fen Board</a></div><div class=content>{}</div><p>© 2030 Fen Board</p>",
)
_FOLDERS = ("", "", "p/", "news/", "en/", "item/")
_BUY = "<form action=/cart/add><button>Add to basket</button></form>"


def _facts(form: str, **facts: str) -> str:
    row, frame = {
        "dl": ("<dt>{}</dt><dd>{}</dd>", "<dl>{}</dl>"),
        "table": ("<tr><th>{}</th><td>{}</td></tr>", "<table>{}</table>"),
        "list": ("<li>{}: {}</li>", "<ul>{}</ul>"),
        "bold": ("<p><b>{}:</b> {}</p>", "<div>{}</div>"),
    }[form]
    return frame.format("".join(row.format(*each) for each in facts.items()))


def _many(card: str, count: int) -> str:
    return "".join(card.replace("#", str(number + 1)) for number in range(count))


def _bodies(form: str, size: int) -> Iterator[tuple[str, str, str]]:
    """A kind, a heading, and what follows it."""
    story, text = _PROSE * (size + 1), _SHORT * size
    for byline in (
        "<p>By Ivo Brandt</p>",
        "<p>Posted 9 June 2030</p>",
        "<p>Von Ivo Brandt, 09.06.2030</p>",
        "<p class=byline><a rel=author href=/ivo>Ivo Brandt</a> <time>9 June 2030</time></p>",
        _facts(form, Autor="Ivo Brandt", Datum="9. Juni 2030"),
    ):
        yield "article", "Why the dyke gave way", byline + story
    yield "article", "Dyke repairs begin", f"<p>By Ivo Brandt, 9 June 2030</p>{_SHORT * (size + 1)}"
    yield "article", "How to mend a dyke in winter", f"{story}<h2>Turf</h2>{story}"
    yield "product", "Turf spade", f"<p class=price>£24.00</p>{_BUY}{text}"
    yield "product", "Spaten", f"<p>24,00 €</p><p>Auf Lager</p>{_facts(form, Marke='Holm', Stiel='Esche')}"
    yield "product", "Turf spade", f"<p class=price>£24.00</p>{_facts(form, SKU='S-4')}{story}"
    yield (
        "product",
        "Dykes of the Fens",
        f"<p>£9.99</p>{_BUY}{_facts(form, ISBN='9780000000002', Pages='90')}",
    )
    job = _facts(form, Location="Wisbech", Department="Drainage", Salary="£29,000 a year")
    yield "thing", "Dyke warden", f"{job}{story}"
    yield "thing", "Dyke warden", f"<p>Posted 9 June 2030</p><a href=/apply>Apply now</a>{story}"
    yield "thing", "Dyke warden (part time)", f"<p>Wisbech</p>{story}<a href=/apply>Apply now</a>"
    yield "thing", "Deichwart (m/w/d)", _facts(form, Standort="Husum", Beginn="sofort") + text
    yield (
        "thing",
        "Dykes of the Fens",
        _facts(form, Author="Ivo Brandt", Publisher="Eel", ISBN="9780000000002"),
    )
    yield "thing", "Les digues", _facts(form, Auteur="Ivo Brandt", Éditeur="Anguille", Pages="90") + story
    yield "thing", "High water", _facts(form, Director="Ivo Brandt", Genre="Drama", Length="94 min") + text
    yield "thing", "Harvest dance", _facts(form, Date="9 June 2030", Time="19:30", Venue="Corn Hall") + text
    yield "thing", "Erntetanz", f"<p>9. Juni 2030, 19:30 Uhr</p><p>Eintritt: 8 €</p>{text}"
    yield "thing", "Fen Surgery", f"<address>4 Eel Row<br>Wisbech PE13 1AA</address><p>01945 000111</p>{text}"
    yield "thing", "Praxis am Deich", _facts(form, Adresse="Deichweg 4, 25813 Husum", Telefon="04841 000111")
    house = _facts(form, Bedrooms="3", Garden="Yes", Tenure="Freehold")
    yield "thing", "Cottage by the sluice", f"<p>Guide price £240,000</p>{house}{text}"
    yield "thing", "Marsh harrier", _facts(form, Family="Hawks", Span="120 cm", Habitat="Reeds") + text
    yield "thing", "Denver sluice", _facts(form, Town="Denver", Gates="3", Built="1834")
    for heading in ("About us", "Impressum", "Privacy policy", "Delivery and returns"):
        yield "other", heading, _SHORT * (size + 1)
    yield "other", "Our story", _PROSE * min(size + 1, 2)
    yield (
        "other",
        "Contact",
        f"{text}<form><input name=mail><textarea></textarea><button>Send</button></form>",
    )
    yield "other", "Not found", ""
    yield (
        "other",
        "Rainfall",
        f"<table><tr><th>Year<th>Rain<th>Days{_many('<tr><td>201#<td>6#0<td>1#', 5)}</table>",
    )
    cards = size + 2
    rates = _many("<tr><td>Drain #<td>#.50<td>1#", cards)
    yield "other", "Rates", f"<table><tr><th>District<th>Rate<th>Miles{rates}</table>"
    yield "other", "Pegel", f"{text}<table><tr><th>Ort<th>Höhe<th>Zeit{rates}</table>"
    yield "other", "Pumps of the fen", f"<table><tr><td>Pump<td>Lift<td>Flow{rates}</table>{text}"
    yield (
        "several",
        "Spades",
        _many("<div><a href=/p/#>Spade #</a> <span class=price>£2#.00</span></div>", cards),
    )
    yield (
        "several",
        "News",
        _many(f"<article><h2><a href=/n/#>Flood #</a></h2><time># June 2030</time>{_SHORT}</article>", cards),
    )
    yield "several", "Vacancies", _many(f"<div><h3><a href=/j/#>Warden #</a></h3>{job}</div>", cards)
    yield "several", "Index", f"<ul>{_many('<li><a href=/d/#>Sluice number #</a>', cards)}</ul>"
    post = (
        f"<div class=post><a href=/u/#>user#</a> <time># June 2030</time>{_PROSE}<a href=/r>Reply</a></div>"
    )
    yield "several", "Which spade for wet clay?", _many(post, cards)


def written_pages() -> Iterator[LabelledPage]:
    """Each body in several forms, sizes and frames, and at addresses that say nothing of its kind."""
    pick = Random(0).choice
    for turn, form in enumerate(("dl", "table", "list", "bold") * 3):
        for number, (kind, heading, body) in enumerate(_bodies(form, (turn + turn // 4) % 4)):
            head = pick((f"<title>{heading}</title>", f"<title>{heading} | Fen Board</title>", ""))
            html = f"<meta charset=utf-8>{head}" + pick(_FRAMES).format(f"<h1>{heading}</h1>{body}")
            url = f"https://fenboard.example/{pick(_FOLDERS)}{pick(('-'.join(heading.split()), 'fen', '7'))}"
            page = Page("written", url, html.encode())
            yield LabelledPage(f"written{number}", page.document, kind, [heading], {})
