"""A page as it was fetched or read, and the one place where it is parsed."""

from dataclasses import dataclass, fields, replace
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from melva_core.document.css.cascade import Cascade
from melva_core.document.css.sheet import PageSheets
from melva_core.document.curtain import uncovered
from melva_core.document.decode import decode_page
from melva_core.document.document import Document
from melva_core.document.formats import Format, format_of, stated_format
from melva_core.document.snapshot import Snapshot
from melva_core.document.tree import Tree
from melva_core.document.urls import base_address, is_web
from melva_core.errors import PageError

if TYPE_CHECKING:
    from melva_core.document.json_answer import Answer
    from melva_core.document.sheets import Sheet


@dataclass(frozen=True)
class Page:
    """A page's bytes, with all else that extraction needs, so that it can be repeated offline.

    `tree` and `document` are built once, on first use, and raise `PageError` if the page cannot be read.
    JSON has an `answer` instead, CSV and Excel a `spreadsheet`, and their tree is empty.
    """

    site: str
    url: str  # An http(s) URL, a file's path, or "-".
    body: bytes  # Decompressed, not yet decoded.
    content_type: str | None = None  # The HTTP header, where there was one.
    stylesheets: tuple[tuple[str, bytes], ...] = ()  # Linked sheets, by resolved URL or path.
    live: bool = False  # Fetched in this run, so a browser may load its scripts from the network.
    snapshot: str | None = None  # The DOM as Chromium left it, with its computed styles.
    content_language: str | None = None  # The HTTP header, where there was one.
    next_link: str | None = None  # The next page that its Link header names.
    location: str | None = None  # Of a live page, as a browser shows it: with its session id and fragment.
    served_at: datetime | None = None  # In UTC. Unknown for a saved file.
    is_start: bool = True  # False for one that a crawl was led to, where no form is filled in.
    paging_headers: str | None = None  # Of a JSON answer: a line for each that tells of its listing.

    @cached_property
    def format(self) -> Format:
        return format_of(self.body, self.content_type, self.url)

    @property
    def is_data(self) -> bool:
        return self.format != "HTML"

    @cached_property
    def answer(self) -> "Answer":
        from melva_core.document.json_answer import read_answer

        return read_answer(self.html, self.url)

    @cached_property
    def spreadsheet(self) -> "list[Sheet]":
        from melva_core.document.sheets import read_csv, read_workbook

        return read_workbook(self.body) if self.format == "Excel" else [read_csv(self.html)]

    @property
    def html(self) -> str:
        return decode_page(self.body, self.content_type, self.url)

    @property
    def language(self) -> str | None:
        """That of the markup, or else of the header. A header with several names the readers' languages."""
        header = (self.content_language or "").strip()
        return self.document.language or (header if header and "," not in header else None)

    @cached_property
    def tree(self) -> Tree:
        """The parsed markup, as it was served."""
        if "_error" not in vars(self):
            try:
                return Tree(self._markup())
            except PageError as error:
                vars(self)["_error"] = str(error)  # Every stage tries, and a refusal can take seconds.
        raise PageError(vars(self)["_error"])

    def _markup(self) -> str:
        if self.is_data:
            return " "
        if (promised := stated_format(None, self.url)) in ("JSON", "CSV") and not is_web(self.url):
            raise PageError(f"an HTML page stands in the place of {promised}")
        return self.html

    @cached_property
    def document(self) -> Document:
        """The styled page, built from the snapshot if it was rendered."""
        if self.snapshot is not None:
            snapshot = Snapshot.load(self.snapshot)
            return Document(self.url, snapshot.root, snapshot, served_at=self.served_at)
        return self._styled(self.tree, self.sheets)

    @property
    def has_commented_tables(self) -> bool:
        """Never once it was rendered: its scripts have then shown those that are meant to be seen."""
        return self.snapshot is None and self.tree.has_commented_tables

    def uncommented(self) -> Document:
        """The document, with the tables of its comments as hidden ones."""
        if not self.has_commented_tables:
            return self.document
        tree = Tree(self.html, uncommented=True)
        return self._styled(tree, self._sheets_of(tree))

    def _styled(self, tree: Tree, sheets: PageSheets) -> Document:
        cascade = Cascade(tree, sheets.sheets)
        document = Document(
            self.url, tree.root, cascade, lacks_sheet=bool(sheets.missing), served_at=self.served_at
        )
        return uncovered(document, cascade) if sheets.missing else document

    @cached_property
    def sheets(self) -> PageSheets:
        """The style sheets that apply, and the addresses of those that are not attached yet."""
        return self._sheets_of(self.tree)

    def _sheets_of(self, tree: Tree) -> PageSheets:
        return PageSheets(dict(self.stylesheets), tree.root, base_address(self.url, tree.root))

    def changed(self, **changes: Any) -> Self:
        """A copy with another address, style sheets or snapshot, which shares this page's tree.

        With no change it shares the document too, and releasing it leaves this page parsed.
        """
        copy = replace(self, **changes)
        shared = ("tree", "_error") if changes else ("tree", "_error", "sheets", "document")
        vars(copy).update({name: value for name, value in vars(self).items() if name in shared})
        return copy

    @property
    def is_parsed(self) -> bool:
        return "tree" in vars(self)

    def release(self) -> None:
        """Frees the parsed tree, which takes many times the memory of the bytes."""
        if "document" in vars(self) and "text_index" in vars(self.document):
            self.document.text_index.cache.clear()  # What it holds refers back to the index.
        for name in ("tree", "sheets", "document", "answer", "spreadsheet"):
            vars(self).pop(name, None)

    def __getstate__(self) -> dict[str, object]:
        return {field.name: getattr(self, field.name) for field in fields(self)}
