"""The requests of a refresh of 2,000 items of which 20 have changed, with `max_age` against without it."""

import random
import tempfile
import threading
from contextlib import redirect_stderr
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import StringIO
from pathlib import Path

import duckdb

from melva_cli.main import main

_ITEMS, _CHANGED, _PER_PAGE, _MOST = 2000, 20, 20, 0.15
_WAYS = {"cards": ["--follow", "items"], "sitemap": ["--depth", "1"]}


class Shop(ThreadingHTTPServer):
    """It gives no validators. Either its listing or its sitemap leads to the mugs."""

    def __init__(self, way: str) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.way, self.url = way, f"http://127.0.0.1:{self.server_port}"
        self.raised: set[int] = set()
        self.asked: list[str] = []

    def price(self, n: int) -> str:
        return f"{4 + n % 37 + 50 * (n in self.raised)}.50"

    def page(self, path: str) -> str | None:
        kind, _, number = path.strip("/").partition("/")
        if kind == "mug":
            n = int(number)
            facts = f"<dl><dt>Code<dd>M-{n:04}<dt>Height<dd>{80 + n % 41} mm</dl>"
            offer = f'<p class="price">£{self.price(n)}</p><button>Add to basket</button>'
            return f"<!doctype html><title>Mug no. {n}</title><main><h1>Mug no. {n}</h1>{offer}{facts}</main>"
        if self.way == "cards":
            return self._listing(int(number or 0)) if kind in ("", "page") else None
        return {"": "<!doctype html><h1>Pottery</h1>", "sitemap.xml": self._sitemap()}.get(kind)

    def _listing(self, number: int) -> str:
        start = number * _PER_PAGE
        cards = "".join(
            f'<li class="product"><img src="/{n}.jpg" alt=""><h3><a href="/mug/{n}">Mug no. {n}</a></h3>'
            f'<span class="price">£{self.price(n)}</span></li>'
            for n in range(start, start + _PER_PAGE)
        )
        more = f'<a href="/page/{number + 1}">Next</a>' * (start + _PER_PAGE < _ITEMS)
        return f"<!doctype html><title>Mugs</title><h1>Mugs</h1><ul>{cards}</ul>{more}"

    def _sitemap(self) -> str:
        entries = (
            f"<url><loc>{self.url}/mug/{n}</loc><lastmod>2026-0{1 + (n in self.raised)}-01</lastmod></url>"
            for n in range(_ITEMS)
        )
        return f"<urlset>{''.join(entries)}</urlset>"


class Handler(BaseHTTPRequestHandler):
    server: Shop

    def do_GET(self) -> None:
        self.server.asked.append(self.path)
        body = (self.server.page(self.path) or "").encode()
        self.send_response(200 if body else 404)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def requests_of(shop: Shop, database: Path, *options: str) -> int:
    """Of one run, which must leave every price right."""
    shop.asked.clear()
    usual = ["--db", str(database), "--engine", "inline", "--rate", "10000", "--max-pages", "5000"]
    with redirect_stderr(StringIO()) as said:
        if main(["run", shop.url, *usual, *_WAYS[shop.way], *options]):
            raise RuntimeError(said.getvalue())
    with duckdb.connect(database, read_only=True) as connection:
        [(view,)] = connection.execute("SELECT view_name FROM data_views WHERE kind = 'entities'").fetchall()
        prices = dict(connection.execute(f'SELECT url, price::VARCHAR FROM data."{view}"').fetchall())
    if prices != {f"{shop.url}/mug/{n}": shop.price(n) for n in range(_ITEMS)}:
        raise RuntimeError("the view does not have the site's prices")
    return len(shop.asked)


def share(way: str) -> float:
    with tempfile.TemporaryDirectory() as folder, Shop(way) as shop:
        threading.Thread(target=shop.serve_forever, daemon=True).start()
        database = Path(folder, "melva.duckdb")
        requests_of(shop, database, "--max-age", "7d")
        shop.raised = set(random.Random(0).sample(range(_ITEMS), _CHANGED))
        few, every = requests_of(shop, database, "--max-age", "7d"), requests_of(shop, database)
        shop.shutdown()
    print(f"{_CHANGED} of {_ITEMS:,} changed, by {way}: {few} of {every:,} requests, {few / every:.1%}")
    return few / every


if __name__ == "__main__" and max(map(share, _WAYS)) > _MOST:
    raise SystemExit(f"more than {_MOST:.0%} of the requests")
