"""The cost of `melva read` as a whole process: against BeautifulSoup's parse, and as a page grows."""

import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from benchmarks.corpus import pages_of
from benchmarks.lists.speed import PAGES
from benchmarks.processes import least_cpu_seconds

_READ = (sys.executable, "-m", "melva_cli", "read", "--render", "never", "--format", "jsonl")
_SOUP = """import sys, bs4, warcio
for record in warcio.ArchiveIterator(open(sys.argv[1], "rb")):
    charset = record.http_headers["Content-Type"].partition("=")[2]
    bs4.BeautifulSoup(record.content_stream().read().decode(charset, "replace"), "lxml")"""


def print_reading(corpus: Path) -> None:
    with TemporaryDirectory() as folder:
        archive = Path(folder, "pages.warc")
        _write_archive(corpus, archive)
        ours, theirs = least_cpu_seconds([*_READ, archive], [sys.executable, "-c", _SOUP, archive])
        print(f"`melva read`: {ours / theirs:.2f} times the CPU time of parsing with BeautifulSoup and lxml")
        commands = []
        for count in (3, 1_000, 10_000):
            (page := Path(folder, f"{count}.html")).write_text(PAGES["one list"](count), encoding="utf-8")
            commands.append([*_READ, page])
        start, small, large = least_cpu_seconds(*commands)
        aside = (large - start) / (small - start)
        print(f"10,000 cards against 1,000: {large / small:.1f} times the time, {aside:.1f} start-up aside")


def _write_archive(corpus: Path, path: Path) -> None:
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=False)
        for _, page in pages_of(corpus, "lists"):
            headers = StatusAndHeaders("200 OK", [("Content-Type", page.content_type)], protocol="HTTP/1.1")
            record = writer.create_warc_record(page.url, "response", BytesIO(page.body), http_headers=headers)
            writer.write_record(record)


if __name__ == "__main__":
    print_reading(Path(sys.argv[1]))
