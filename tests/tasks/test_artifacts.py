import pytest
from markdown_it import MarkdownIt

from melva_core.alerts.changes import Change, Changes
from melva_core.errors import Problem
from melva_core.store.package import Counts
from melva_tasks.artifacts import summary


def parsed(text):
    problems = [Problem(text, text, "read", text)]
    changes = Changes(
        [Change(text, "changed", {"title": text, "price": 1}, {"title": text, "price": text})], 30
    )
    markdown = summary("site-refresh", [text], Counts(pages=1200), problems, {text: changes})
    blocks = MarkdownIt("commonmark").enable("table").parse(markdown)
    return [token for block in blocks for token in (block, *(block.children or ()))]


@pytest.mark.parametrize(
    "text",
    [
        "<img src=x onerror=alert(1)>",
        "![a](b.png) [c](d) **e**",
        "` `` <b> ```",
        "a\n\n# Title\r| b | c |\n|-|-|\u2028",
        "\x1b[2J\u202e",
        "`" * 1000,
    ],
)
def test_page_text_adds_no_markup_to_the_summary(text):
    tokens = parsed(text)
    assert [token.type for token in tokens] == [token.type for token in parsed("plain")]
    assert all(token.content.isprintable() for token in tokens)


def test_the_summary_gives_the_counts_and_the_text_as_written():
    contents = [token.content for token in parsed("<b>")]
    assert {"pages", "1,200", "<b>", "<b>: <b>"} <= set(contents)
