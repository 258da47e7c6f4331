"""The CPU time of `melva read` as a whole process, against a release and against BeautifulSoup's parse."""

import sys
from collections import defaultdict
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
_FIRST, _LEAST = 2, 5  # The pages that show a site's template, and those that a site needs to be timed.
_SOUP_OF_ARCHIVE = """import sys, bs4, warcio
for record in warcio.ArchiveIterator(open(sys.argv[1], "rb")):
    charset = record.http_headers["Content-Type"].partition("=")[2]
    bs4.BeautifulSoup(record.content_stream().read().decode(charset, "replace"), "lxml")"""
_SOUP_OF_FOLDER = """import sys, bs4, pathlib
for file in (each for folder in sys.argv[1:] for each in pathlib.Path(folder).iterdir()):
    bs4.BeautifulSoup(file.read_text("utf-8", "replace"), "lxml")"""


def print_reading(corpus: Path) -> None:
    pages = [page for _, page in islice(pages_of(corpus, "open"), 0, None, _EVERY)]
    ours = environment(one_thread=True)
    with TemporaryDirectory() as scratch, release_environment(_RELEASE) as released:
        archive, folder = Path(scratch, "pages.warc"), Path(scratch, "pages")
        _write_archive(pages, archive)
        _write_folder((page.body for page in pages), folder)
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


def print_later_pages(corpus: Path) -> None:
    """What a site's further pages add to the time of its first ones. Each site is a folder."""
    sites = [bodies for bodies in _sites(corpus) if len(bodies) >= _LEAST]
    ours = environment(one_thread=True)
    with TemporaryDirectory() as scratch:
        whole, first = (
            [
                _write_folder(bodies[:end], Path(scratch, f"{number}-{end}"))
                for number, bodies in enumerate(sites)
            ]
            for end in (None, _FIRST)
        )
        commands = (READ, (sys.executable, "-c", _SOUP_OF_FOLDER))
        reading, reading_first, parsing, parsing_first = cpu_seconds_in_turns(
            *(([*command, *folders], ours) for command in commands for folders in (whole, first))
        )
    later, ratio = (
        sum(len(each) - _FIRST for each in sites),
        (reading - reading_first) / (parsing - parsing_first),
    )
    print(f"CPU time of `melva read` on the {later} later pages of {len(sites)} sites")
    print(f"  against parsing with BeautifulSoup and lxml: {ratio:.2f}")


def _sites(corpus: Path) -> list[list[bytes]]:
    """The pages of each site."""
    sites = defaultdict(list)
    for name in ("open", "subjects", "products"):
        for _, page in pages_of(corpus, name):
            sites[name, page.site].append(page.body)
    for file in sorted(corpus.glob("triples/*/*/*.html")):
        sites[file.parts[-3], file.parts[-2]].append(file.read_bytes())
    return list(sites.values())


def _write_folder(bodies: Iterable[bytes], folder: Path) -> Path:
    folder.mkdir()
    for number, body in enumerate(bodies):
        (folder / f"{number}.html").write_bytes(body)
    return folder


def _write_archive(pages: Iterable[Page], path: Path) -> None:
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=False)
        for page in pages:
            headers = StatusAndHeaders("200 OK", [("Content-Type", page.content_type)], protocol="HTTP/1.1")
            record = writer.create_warc_record(page.url, "response", BytesIO(page.body), http_headers=headers)
            writer.write_record(record)


if __name__ == "__main__":
    print_reading(Path(sys.argv[1]))
    print_later_pages(Path(sys.argv[1]))
