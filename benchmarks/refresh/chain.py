"""The time of `melva run` on 200 chained pages, against that of 200 pages named at once, on each engine."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import duckdb

_PAGES, _CARDS, _RATE = 200, 20, 20


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def page(number: int) -> str:
    cards = "".join(
        f'<li class="product"><img src="/mug/{n}.jpg" alt=""><h3><a href="/mug/{n}">Mug no. {n}</a></h3>'
        f'<span class="price">£{4 + n % 37}.50</span></li>'
        for n in range(number * _CARDS, (number + 1) * _CARDS)
    )
    more = f'<a href="page-{number + 1}.html">Next</a>' if number < _PAGES else ""
    return f"<!doctype html><meta charset=utf-8><title>Mugs</title><h1>Mugs</h1><ul>{cards}</ul>{more}"


def seconds(database: Path, engine: str, *arguments: str) -> float:
    """Of the whole command, with its own Prefect server and cluster."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
    command = [sys.executable, "-m", "melva_cli", "run", "--db", str(database), "--engine", engine]
    began = time.perf_counter()
    subprocess.run(
        [*command, "--rate", str(_RATE), *arguments], env=environment, capture_output=True, check=True
    )
    taken = time.perf_counter() - began
    with duckdb.connect(database, read_only=True) as connection:
        if connection.execute("SELECT count(*) FROM data.mugs").fetchall() != [(_PAGES * _CARDS,)]:
            raise RuntimeError("the run did not read every card")
    return taken


def compare(folder: Path, urls: list[str], engine: str) -> str:
    named = seconds(folder / f"named-{engine}.duckdb", engine, *urls)
    follow = partial(seconds, folder / f"chained-{engine}.duckdb", engine, urls[0], "--follow", "pages")
    first, again = follow(), follow()
    return (
        f"{_PAGES} chained pages, {engine}: {first / named:.2f} times the {named:.1f} s"
        f" of as many named at once, and {again / named:.2f} on a refresh"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, numbers = Path(name), range(1, _PAGES + 1)
        for number in numbers:
            (folder / f"page-{number}.html").write_text(page(number), encoding="utf-8")
        with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=name)) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            urls = [f"http://127.0.0.1:{server.server_port}/page-{number}.html" for number in numbers]
            for engine in ("inline", "prefect"):
                print(compare(folder, urls, engine), flush=True)
            server.shutdown()


if __name__ == "__main__":
    main()
