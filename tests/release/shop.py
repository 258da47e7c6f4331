"""Three small sites that change from day to day. The stored files beside this one were made from them."""

import json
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
# From format 2 on: a site with no seeds, whose cards lead to items.
SHADES_URL = "http://127.0.0.1:8001"
SHADES_CONFIG = f"""
[sites.weaver]
start = "{SHADES_URL}/shades"
follow = "items"
rate = 1000
proxy_env = "SHOP_PROXY"

[sites.weaver.contracts.shades]
min_rows = 5
columns.price = {{ type = "money", required = true }}
"""
# From format 2 on, too: cards whose links have a campaign and a rank, which that release took for their key.
WICKS_URL = "http://127.0.0.1:8002"
WICKS_CONFIG = f"""
[sites.chandler]
start = "{WICKS_URL}/wicks"
rate = 1000
proxy_env = "SHOP_PROXY"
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
    return _documents(bodies)


def shades(day):
    """Each shade's price and width."""
    found = {
        "Alder drum": ["€14.00", "30 cm"],
        "Birch cone": ["€22.50", "25 cm"],
        "Cedar dome": ["€31.00", "made to order"],
        "Hazel bell": ["€18.75", "20 cm"],
        "Larch globe": ["€44.00", "45 cm"],
        "Rowan tube": ["€12.20", "15 cm"],
        "Willow disc": ["€27.00", "50 cm"],
    }
    if day >= 2:
        found["Birch cone"][0] = "€19.50"
        del found["Hazel bell"]
    if day >= 4:
        found = {"Aspen cube": ["€36.00", "35 cm"], **found}
    if day >= 5:
        found["Birch cone"][0] = "€21.00"
    if day >= 6:
        found["Birch cone"][0] = "€17.25"
    return found


def shade_pages(day):
    bodies, cards = {}, []
    for name, (price, width) in shades(day).items():
        path, sku = f"/shade/{name.lower().replace(' ', '-')}", name[:3].upper()
        cards.append(
            f'<li class="card"><h2><a href="{path}">{name}</a></h2><p class="price">{price}</p>'
            f'<p class="width">Width: {width}</p></li>'
        )
        offer = {"@type": "Offer", "price": price[1:], "priceCurrency": "EUR"}
        item = {"@context": "https://schema.org", "@type": "Product", "name": name, "sku": sku}
        bodies[path] = (
            name,
            f'<script type="application/ld+json">{json.dumps(item | {"offers": offer})}</script>'
            f'<main><h1>{name}</h1><p class="price">{price}</p><button>Add to basket</button>'
            f"<dl><dt>SKU</dt><dd>{sku}</dd><dt>Width</dt><dd>{width}</dd></dl></main>",
        )
    footer = '<table role="presentation"><tr><td>Woven by hand</td><td>Since 1990</td></tr></table>'
    for path, own, link in (
        ("/shades", cards[:4], '<a rel="next" href="/shades/2">Next</a>'),
        ("/shades/2", cards[4:], '<a rel="prev" href="/shades">Previous</a>'),
    ):
        bodies[path] = "Shades", f"<main><h1>Shades</h1><ul>{''.join(own)}</ul>{link}</main>{footer}"
    return _documents(bodies)


def wicks(day):
    """Each wick's price."""
    found = {"Cotton": "€2.40", "Hemp": "€3.10", "Linen": "€4.25", "Paper": "€1.80", "Wood": "€5.00"}
    if day >= 3:
        found["Linen"] = "€3.95"
    return {"Silk": "€7.50", **found, "Wood": "€4.50"} if day >= 6 else found


def wick_pages(day):
    cards = "".join(
        f'<li class="card"><h2><a href="/wick/{name.lower()}?utm_campaign=day{day}&amp;pos={place}">'
        f'{name} wick</a></h2><p class="price">{price}</p></li>'
        for place, (name, price) in enumerate(wicks(day).items(), 1)
    )
    return _documents({"/wicks": ("Wicks", f"<main><h1>Wicks</h1><ul>{cards}</ul></main>")})


def _documents(bodies):
    return {
        path: f'<!doctype html><html lang="en-IE"><title>{title}</title>{body}</html>'
        for path, (title, body) in bodies.items()
    }


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = {SHADES_URL: shade_pages, WICKS_URL: wick_pages}.get(self.path[: len(URL)], pages)
        page = site(self.server.day).get(urlsplit(self.path).path)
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
