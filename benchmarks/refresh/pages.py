"""An invented site of harbour reports: 50 to 100 KB a page, most of it menus, prose and scripts."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

_WORDS = (
    *("harbour", "tide", "ferry", "cargo", "berth", "pilot", "channel", "winter", "timber", "grain"),
    *("northern", "quay", "crane", "survey", "island", "signal", "vessel", "season", "traffic", "repair"),
    *("the", "of", "and", "in", "with", "after", "a", "for"),
)
_SHEET = """body { font: 15px sans-serif; color: #222 } nav li { display: inline-block }
.menu .sub { display: none } th, .label { font-weight: bold; background: #eef }
td.number { text-align: right }
""" + "".join(f".card-{number} > a:hover {{ margin: {number}px }}\n" for number in range(200))


class Site(NamedTuple):
    folder: Path
    urls: list[str]  # The sitemap has them all.

    def change_a_cell(self) -> None:
        file = self.folder / self.urls[-1].rpartition("/")[2]
        file.write_text(file.read_text().replace("Berths</td><td>", "Berths</td><td>1"))


@contextmanager
def serving(count: int) -> Iterator[Site]:
    """A site on loopback. It has the same pages every time, and no two alike."""
    with (
        TemporaryDirectory(prefix="melva-site-") as name,
        ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=name)) as server,
    ):
        folder, urls = Path(name), []
        for number in range(count):
            (folder / f"{number:06}.html").write_text(harbour_page(Random(number)))
            urls.append(f"http://127.0.0.1:{server.server_port}/{number:06}.html")
        (folder / "site.css").write_text(_SHEET)
        (folder / "sitemap.xml").write_text(
            f"<urlset>{''.join(f'<url><loc>{url}</loc></url>' for url in urls)}</urlset>"
        )
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield Site(folder, urls)
        finally:
            server.shutdown()


class _Handler(SimpleHTTPRequestHandler):
    """Gives no validator, so that a refresh gets every page whole, and must itself see what has changed."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def send_header(self, keyword: str, value: str) -> None:
        if keyword != "Last-Modified":
            super().send_header(keyword, value)

    def log_message(self, *_: object) -> None:
        pass


def harbour_page(chance: Random) -> str:
    menu = "".join(
        f'<li class="menu-item card-{number}"><a href="/topics/{number}">{_name(chance)}</a></li>'
        for number in range(120)
    )
    state = json.dumps([{"id": chance.getrandbits(48), "text": _words(chance, 12)} for _ in range(120)])
    tables = (_facts(chance), _calls(chance), _tonnage(chance))
    sections = "".join(
        f"<section><h2>{_name(chance)}</h2>{prose(chance, chance.randint(16, 38))}{table}</section>"
        for table in tables
    )
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{_name(chance)}</title>'
        f'<link rel="stylesheet" href="site.css"><script>window.state = {state}</script>'
        f'<nav class="menu"><ul>{menu}</ul></nav><main><h1>{_name(chance)}</h1>{sections}</main>'
        f"<footer>{prose(chance, 2)}</footer></html>"
    )


def _facts(chance: Random) -> str:
    facts = {
        "Operator": _name(chance),
        "Region": _name(chance),
        "Opened": chance.randint(1780, 1990),
        "Berths": chance.randint(2, 40),
        "Depth": f"{chance.uniform(4, 18):.1f} m",
        "Staff": chance.randint(10, 900),
    }
    rows = "".join(f'<tr><td class="label">{name}</td><td>{value}</td></tr>' for name, value in facts.items())
    return f"<table>{rows}</table>"


def _calls(chance: Random) -> str:
    rows = "".join(
        f'<tr><td><a href="/ships/{chance.getrandbits(20)}">{_name(chance)}</a></td><td>{_name(chance)}</td>'
        f"<td>2024-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}</td>"
        f"{_number(chance)}{_number(chance)}</tr>"
        for _ in range(chance.randint(10, 40))
    )
    head = "".join(f"<th>{label}</th>" for label in ("Vessel", "From", "Arrived", "Tonnes", "Dues"))
    return f"<table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>"


def _tonnage(chance: Random) -> str:
    years = range(2020, 2025)
    rows = "".join(
        f"<tr><th>{cargo}</th>{''.join(_number(chance) for _ in years)}</tr>"
        for cargo in ("Timber", "Grain", "Fuel", "Fish", "Stone")
    )
    return f"<table><tr><td></td>{''.join(f'<th>{year}</th>' for year in years)}</tr>{rows}</table>"


def prose(chance: Random, paragraphs: int) -> str:
    return "".join(
        f'<div class="text"><p>{_words(chance, 40)} <a href="/notes/{chance.getrandbits(16)}">'
        f"{_name(chance)}</a> {_words(chance, 35)}.</p></div>"
        for _ in range(paragraphs)
    )


def _number(chance: Random) -> str:
    return f'<td class="number">{chance.randint(100, 90_000):,}</td>'


def _name(chance: Random) -> str:
    return " ".join(chance.sample(_WORDS[:20], 2)).title()


def _words(chance: Random, count: int) -> str:
    return " ".join(chance.choices(_WORDS, k=count))
