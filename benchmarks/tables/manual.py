"""`python -m benchmarks.tables.manual FOLDER`: the tables of a DocBook manual, judged by its own markup."""

import sys
from collections import Counter
from pathlib import Path

from lxml import html

from melva_core.document.page import Page
from melva_core.pipeline.batch import Job
from melva_core.pipeline.read import read_pages
from melva_core.settings import Settings


def measure(folder: Path) -> dict[str, tuple[int, int]]:
    """For each measure, how many tables are right, and how many there are."""
    pages = [Page("manual", str(path), path.read_bytes()) for path in sorted(folder.glob("*.html"))]
    marks: Counter[tuple[str, bool]] = Counter()
    for item in read_pages(pages, Job("manual", Settings(render="never"))):
        found = {table.index: table for table in item.record_sets.get("tables", ())}
        for index, table in enumerate(html.parse(item.url).iter("table")):
            read = found.get(index)
            if table.getparent().get("class") in ("navheader", "navfooter"):
                marks["Navigation bars left out", read is None] += 1
            if header := [cell for cell in table.findall("thead/tr/th") if cell.text_content().strip()]:
                labels = [cell for cell in read.cells if cell.role == "label"] if read else []
                marks["Tables whose `thead` gives the labels", len(labels) == len(header)] += 1
            for title in table.xpath("../preceding-sibling::p[@class = 'title']"):
                is_own = read is not None and (read.caption or "").split() == title.text_content().split()
                marks["Tables with their own title as caption", is_own] += 1
    return {name: (marks[name, True], marks[name, True] + marks[name, False]) for name, _ in sorted(marks)}


if __name__ == "__main__":
    for name, (right, total) in measure(Path(sys.argv[1])).items():
        print(f"{name}: {right} of {total}")
