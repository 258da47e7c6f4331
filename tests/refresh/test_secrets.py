"""A site that echoes its visitor's secrets gets none of them stored or printed."""

import json
from base64 import b64encode

import pyarrow as pa
import pytest

from tests.refresh.origin import answer
from tests.refresh.pages import FLEET, page, table

TOKEN, SESSION, PASSWORD = "hush7a/1c+9=", "hush3e0b77d2", "hush4word"


@pytest.fixture
def site(project, origin, monkeypatch):
    monkeypatch.setenv("AUTH", f"Bearer {TOKEN}")
    monkeypatch.setenv("COOKIES", f"session={SESSION}; currency=EUR")
    rows = [("Petrel", TOKEN, "12"), ("Skua", SESSION, "9"), ("Tern", PASSWORD, "14"), ("Auk", "EUR", "3")]
    script = f"""<div id="app"></div><script>
    fetch("/rows?key=" + encodeURIComponent("{TOKEN}")).then(it => it.json()).then(([echo]) => {{
      const hidden = atob("{b64encode(SESSION.encode()).decode()}");
      fetch("/missing/" + hidden);
      app.innerHTML = `<table><tr><th>Pier<th>Note<tr><td>Oban<td>${{echo}}<tr><td>Uig<td>${{hidden}}`;
    }});</script>"""
    links = [f"/app?as={SESSION}", f"/lost/{SESSION}"]
    body = page(table(FLEET, rows), links=links).encode("utf-16")
    found = origin(
        {
            "/": answer(200, body, {"ETag": f'"{SESSION}"'}),
            links[0]: page(script),
            "/rows?key=hush7a%2F1c%2B9%3D": json.dumps([TOKEN]),
        }
    )
    found.start = found.url.replace("://", f"://me:{PASSWORD}@")
    secrets = {"headers_env": {"X-Auth": "AUTH"}, "cookies_env": "COOKIES"}
    project.configure(isles={"start": found.start, "sitemaps": False, **secrets})
    return found


def all_that_is_stored(project):
    texts = [path.read_bytes() for path in project.folder.glob("melva.duckdb*") if path.is_file()]
    for data, size in project.rows("select zstd, size from _melva.blobs"):
        texts.append(pa.decompress(data, size, codec="zstd", asbytes=True))
    for (name,) in project.rows("select table_name from duckdb_tables() where schema_name = '_melva'"):
        texts.append(repr(project.rows(f'from _melva."{name}"')).encode())
    return b" ".join(texts).replace(b"\0", b"").decode("latin-1")


def test_no_secret_is_in_the_database_the_report_or_the_terminal(project, site):
    said = [project.run("--verbose"), project.melva("report"), project.melva("status")]
    said.append(project.melva("read", site.start, "--config", "melva.toml", "--follow", "pages"))
    assert "***COOKIES.session***" in said[-1].stdout
    cells = {
        text for (text,) in project.rows("select text from cells where col_index = 1 and role = 'value'")
    }
    assert cells == {"***AUTH***", "***COOKIES.session***", "***", "EUR"}
    assert project.value("select count(*) from records") == 6
    report = (project.folder / "melva-report.html").read_text()
    assert (
        "hush"
        not in f"{all_that_is_stored(project)} {report} {[(each.stdout, each.stderr) for each in said]}"
    )
