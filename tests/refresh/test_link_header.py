"""A listing whose pages are joined only by their Link headers."""

import json

from tests.refresh.pages import fleet


def linked(name, following):
    """With an ETag for its body alone."""
    headers = {"ETag": f'"{name}"'} | ({"Link": f'<{following}>; rel="next"'} if following else {})

    def serve(handler):
        is_known = handler.headers["If-None-Match"] == headers["ETag"]
        handler.reply(304 if is_known else 200, b"" if is_known else fleet(name).encode(), headers)

    return serve


def test_a_run_follows_it_every_day_and_sees_a_new_last_page(project, origin):
    site = origin({"/": linked("a", "/b"), "/b": linked("b", None)})
    project.configure(isles={"start": site.url, "depth": 0, "follow": "pages"})
    project.run()
    assert project.paths("records") == {"/", "/b"}
    site.pages |= {"/b": linked("b", "c"), "/c": linked("c", None)}
    project.run()
    assert project.paths("records") == {"/", "/b", "/c"}
    assert {(path, kind) for path, kind, *_ in project.last_changes()} == {("/c", "added")}


def test_read_names_it_and_follows_it_with_a_secret_in_it(project, origin, monkeypatch):
    monkeypatch.setenv("KEY", "hush-4e7a")
    site = origin({"/": linked("a", "/b?key=hush-4e7a"), "/b?key=hush-4e7a": linked("b", None)})
    project.configure(isles={"start": site.url, "headers_env": {"X-Key": "KEY"}})
    done = project.melva("read", site.url, "--config", "melva.toml", "--follow", "pages", "--format", "jsonl")
    pages = [json.loads(line) for line in done.stdout.splitlines()]
    following = f"{site.url}/b?key=***KEY***"
    assert [(each["source"], each["next_page"]) for each in pages] == [
        (f"{site.url}/", following),
        (following, None),
    ]
