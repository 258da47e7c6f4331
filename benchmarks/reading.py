"""The CPU time of `melva read` as a whole process, against a release and against BeautifulSoup's parse."""

import sys
from collections.abc import Iterable
from io import BytesIO
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from benchmarks.corpus import pages_of
from benchmarks.processes import READ, cpu_seconds_in_turns, environment
from benchmarks.release import release_environment
from melva_core.document.page import Page

_RELEASE = "6a5c379"
_EVERY = 3  # Of the pages of `open`.
_SOUP_OF_ARCHIVE = """import sys, bs4, warcio
for record in warcio.ArchiveIterator(open(sys.argv[1], "rb")):
    charset = record.http_headers["Content-Type"].partition("=")[2]
    bs4.BeautifulSoup(record.content_stream().read().decode(charset, "replace"), "lxml")"""
_SOUP_OF_FOLDER = """import sys, bs4, pathlib
for file in pathlib.Path(sys.argv[1]).iterdir():
    bs4.BeautifulSoup(file.read_text("utf-8", "replace"), "lxml")"""


def print_reading(corpus: Path) -> None:
    pages = [page for _, page in islice(pages_of(corpus, "open"), 0, None, _EVERY)]
    ours = environment(one_thread=True)
    with TemporaryDirectory() as scratch, release_environment(_RELEASE) as released:
        archive, folder = Path(scratch, "pages.warc"), Path(scratch, "pages")
        _write_archive(pages, archive)
        folder.mkdir()
        for number, page in enumerate(pages):
            (folder / f"{number}.html").write_bytes(page.body)
        for name, source, soup in (
            ("an archive", archive, _SOUP_OF_ARCHIVE),
            ("a folder", folder, _SOUP_OF_FOLDER),
        ):
            now, before, parsing = cpu_seconds_in_turns(
                ([*READ, source], ours),
                ([*READ, source], ours | {name: released[name] for name in ("PYTHONPATH", "PYTHONSAFEPATH")}),
                ([sys.executable, "-c", soup, source], ours),
            )
            print(f"CPU time of `melva read` on {name} of {len(pages)} pages")
            print(f"  against release {_RELEASE}: {now / before:.2f}")
            print(f"  against parsing with BeautifulSoup and lxml: {now / parsing:.2f}")


def _write_archive(pages: Iterable[Page], path: Path) -> None:
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=False)
        for page in pages:
            headers = StatusAndHeaders("200 OK", [("Content-Type", page.content_type)], protocol="HTTP/1.1")
            record = writer.create_warc_record(page.url, "response", BytesIO(page.body), http_headers=headers)
            writer.write_record(record)


if __name__ == "__main__":
    print_reading(Path(sys.argv[1]))
