"""A small shop that changes from day to day. The stored files beside this one were made from it."""

import threading
from contextlib import contextmanager
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

# The shop is reached through a proxy, so that its stored addresses hold whichever port is free.
URL = "http://127.0.0.1:8000"
CONFIG = f"""
[sites.shop]
start = "{URL}/"
depth = 1
rate = 1000
proxy_env = "SHOP_PROXY"

[sites.shop.views]
our_lamps = "lamps"
"""
SEEDS = f"""page,relation,value
{URL}/heron,name,Heron
{URL}/heron,maker,Lumen Works
{URL}/heron,price,€41.50
{URL}/heron,colour,Slate
{URL}/heron,colour,Ochre
{URL}/wren,name,Wren
{URL}/wren,maker,Brightside
{URL}/wren,price,€18.00
"""


def lamps(day):
    """Each lamp's maker, price, colours and height."""
    found = {
        "Heron": ["Lumen Works", "€41.50", ["Slate", "Ochre"], "140 cm"],
        "Wren": ["Brightside", "€18.00", ["Moss"], "22 cm"],
        "Kestrel": ["Nightjar", "€77.25", ["Chalk", "Rust", "Moss"], "95 cm"],
        "Plover": ["Brightside", "€29.90", ["Sand"], "48 cm"],
        "Dunlin": ["Lumen Works", "€33.00", ["Ink"], "51 cm"],
    }
    if day >= 2:
        found["Kestrel"][1:3] = "€69.00", ["Chalk", "Moss", "Plum"]
        del found["Dunlin"]
    if day >= 3:
        found = {"Avocet": ["Nightjar", "€120.00", ["Brass"], "160 cm"], **found}
        found["Kestrel"][1] = "€77.25"
    if day >= 4:
        found["Plover"][1::2] = "€31.00", "50 cm"
    if day >= 5:
        found["Avocet"][1] = "€99.00"
    if day >= 6:
        found["Plover"][1] = "€27.50"
    return found


def pages(day):
    rows = "".join(
        f'<tr><td><a href="/{name.lower()}">{name}</a></td><td>{maker}</td><td>{price}</td></tr>'
        for name, (maker, price, _, _) in lamps(day).items()
    )
    home = (
        "<table><caption>Our lamps</caption><tr><th>Lamp</th><th>Maker</th><th>Price</th></tr>"
        f'{rows}</table><p><a href="/postage">Postage</a> <a href="/hours">Hours</a></p>'
    )
    postage = "<table><caption>Postage</caption><tr><td></td><th>Small</th><th>Large</th></tr>" + "".join(
        f"<tr><th>{zone}</th><td>{small}</td><td>{large}</td></tr>"
        for zone, small, large in (
            ("Home", "3.50", "6.00" if day < 2 else "6.50"),
            ("Europe", "7.00" if day < 3 else "7.25", "12.00"),
            ("World", "11.00", "19.00" if day < 5 else "21.00"),
        )
    )
    hours = (
        '<table id="hours"><thead><tr><th>Day</th><th>Opens</th></tr></thead><tbody></tbody></table><script>'
        "for (const line of [['Monday', '9'], ['Tuesday', '10'], ['Saturday', '11']]) {"
        "const row = hours.tBodies[0].insertRow(); line.forEach(text => row.insertCell().append(text)) }"
        "</script>"
    )
    bodies = {"/": ("Lamps", home), "/postage": ("Postage", f"{postage}</table>"), "/hours": ("Hours", hours)}
    for name, (maker, price, colours, height) in lamps(day).items():
        bodies[f"/{name.lower()}"] = (
            name,
            f"<main><h1>{name}</h1><dl><dt>Maker</dt><dd>{maker}</dd><dt>Price</dt><dd>{price}</dd></dl>"
            f'<h2>Colours</h2><ul class="colours">{"".join(f"<li>{c}</li>" for c in colours)}</ul>'
            f"<table><caption>Measures</caption><tr><th>Height</th><td>{height}</td></tr>"
            f"<tr><th>Cord</th><td>{len(name)} m</td></tr>"
            "<tr><th>Fitting</th><td>E27</td></tr></table></main>",
        )
    return {
        path: f'<!doctype html><html lang="en-IE"><title>{title}</title>{body}</html>'
        for path, (title, body) in bodies.items()
    }


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        page = pages(self.server.day).get(urlsplit(self.path).path)
        body = (page or "").encode()
        etag = f'"{sha256(body).hexdigest()[:8]}"'
        status = 404 if page is None else 304 if self.headers["If-None-Match"] == etag else 200
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("ETag", etag)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if status == 200:
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    """A server with the attributes `day`, to set, and `proxy`, the value for SHOP_PROXY."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.day, server.proxy = 1, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
