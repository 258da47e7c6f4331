"""The CPU time of publishing one changed row of a view of 200,000, against that of building the view."""

import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from time import process_time

from melva_core.document.content_hash import content_hash
from melva_core.document.page import Page
from melva_core.extract.records import RecordSet, Row, Value
from melva_core.pipeline.views import build_views
from melva_core.store.package import RunStarted, ViewsRequested
from melva_core.store.packing import Packer, record_set_tuples
from melva_core.store.runs import logged_run

_PAGES, _ROWS, _BATCH = 2_000, 100, 200


def records(page: int, layout: str, cut: int) -> RecordSet:
    """The first record of the page is cheaper by `cut`."""
    rows = []
    for n in range(page * _ROWS, (page + 1) * _ROWS):
        link = f"https://shop.test/kettle/{n}"
        pence = 2_000 + n % 7_000 - (0 if n % _ROWS else cut)
        texts = {"title": f"Kettle {n:x}-{n % 89}", "price": f"£{pence / 100:.2f}", "holds": f"{n % 9 + 1} l"}
        texts |= {"date": f"2026-{n % 12 + 1:02}-{n % 28 + 1:02}", "link": link}
        rows.append(
            Row(tuple(Value(*each) for each in texts.items()), key=link if layout == "list" else None)
        )
    return RecordSet(0, layout, tuple(rows), "Kettles", template="cards" if layout == "list" else None)


def publishing_seconds(database: Path, layout: str, pages: Iterable[int], cut: int) -> float:
    """Lands the pages as a refresh does, and times the views alone, with their writing to the file."""
    extractor, numbers = "lists" if layout == "list" else "tables", list(pages)
    with logged_run(database, RunStarted("site-refresh", None, {"shop": "shop"}), lambda *_: None) as run:
        for start in range(0, len(numbers), _BATCH):
            packer = Packer()
            for number in numbers[start : start + _BATCH]:
                page = Page("shop", f"https://shop.test/kettles?page={number}", f"{number} {cut}".encode())
                packer.add_page(page, content := content_hash(page))
                found = record_set_tuples(extractor, [records(number, layout, cut)])
                packer.add_extraction(page, content, "en", extractor, "1", found)
            run.write(tables=packer.tables())
        run.write(ViewsRequested("shop", None))
        run.engine.close()
        start_time = process_time()
        build_views(run)
        run.engine.close()
        seconds = process_time() - start_time
    if run.totals.failures or run.totals.changes != (1 if cut else len(numbers) * _ROWS):
        raise RuntimeError(f"the view is not what was landed: {run.totals}, {run.problems}")
    return seconds


def ratio(layout: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder, "melva.duckdb")
        whole = publishing_seconds(database, layout, range(_PAGES), 0)
        return min(publishing_seconds(database, layout, [_PAGES // 2], cut) for cut in (10, 20)) / whole


if __name__ == "__main__":
    for name in sys.argv[1:] or ("list", "horizontal"):
        print(f"One changed row of 200,000 ({name}): {ratio(name):.2f} of the CPU time of building the view")
