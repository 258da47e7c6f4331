import pytest

from melva_core.document.page import Page
from melva_core.settings import Settings
from tests.reading import read_site


@pytest.fixture(scope="session")
def read():
    """Reads a page of this body, and gives what was found on it."""

    def read(body, **settings):
        page = Page("site", "page.html", f"<!doctype html><meta charset=utf-8>{body}".encode())
        [result] = read_site([page], Settings(render="never", **settings))
        return result

    return read


@pytest.fixture(scope="session")
def table():
    """Writes a table from rows such as `*Name|*Port`: `*` makes a th, and a last `>2` a column span."""

    def cell(text):
        text, _, span = text.rpartition(">") if text[-2:-1] == ">" and text[-1].isdigit() else (text, "", "1")
        tag = "th" if text.startswith("*") else "td"
        return f"<{tag} colspan={span}>{text.removeprefix('*')}</{tag}>"

    def table(*rows):
        return (
            "<table>" + "".join(f"<tr>{''.join(map(cell, row.split('|')))}</tr>" for row in rows) + "</table>"
        )

    return table


@pytest.fixture(scope="session")
def records(read, table):
    def records(*rows, **settings):
        [found] = read(table(*rows), **settings).tables
        return list(found.records)

    return records
