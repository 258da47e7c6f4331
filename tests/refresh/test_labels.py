"""Labels come to the pages of items, and go."""

import pytest

from tests.refresh.project import OF_LAST_COMMAND
from tests.refresh.shop import mugs, page

pytestmark = pytest.mark.slow

MARKUP = {
    "terms": ("<dl>{}</dl>", "<dt>{}</dt><dd>{}</dd>"),
    "lines": ("<div class=facts>{}</div>", "<p>{}: {}</p>"),
    "bold": ("<ul class=facts>{}</ul>", "<li><b>{}:</b> {}</li>"),
}


@pytest.mark.parametrize(("markup", "settings"), [("terms", {}), ("lines", {}), ("bold", {"discover": True})])
def test_a_label_gets_its_column_on_its_first_day_and_takes_only_its_values_away(project, markup, settings):
    def day(height, **more):
        block, line = MARKUP[markup]
        for n, mug in enumerate(mugs(6)):
            facts = {"Höhe": f"{height + n} cm"} | {
                key: text.format("ABCDEF"[n]) for key, text in more.items()
            }
            lines = block.format("".join(line.format(*pair) for pair in facts.items()))
            body = f'<p class="price">£{height}.5{n}</p><button>Add to basket</button>{lines}'
            (folder / f"{n}.html").write_text(page(body, mug.name), "utf-8")
        return "Learning" in project.run().stderr

    (folder := project.folder / "kiln").mkdir()
    project.configure(kiln={"start": "kiln", **settings})
    day(10)
    assert day(10, Glasur="Asche {}")
    changes = project.rows(
        f"select relation, kind from changes where entity <> 'record' and {OF_LAST_COMMAND}"
    )
    assert changes == [("Glasur", "added")] * 6
    assert not day(20, Glasur="Asche {}")
    assert project.rows("select count(glasur), min(columns('h.*he$')) from data.kiln") == [(6, 20)]
    assert not day(30)
    assert project.rows("select count(glasur), min(columns('h.*he$')) from data.kiln") == [(0, 30)]
    assert not day(30, Glasur="Salz {}")
    assert project.value("select min(glasur) from data.kiln") == "Salz A"
