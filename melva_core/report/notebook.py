"""A table in a notebook, in the colours of the report."""

from collections.abc import Sequence

from melva_core import limits
from melva_core.extract.records import Cell
from melva_core.report.drawing import draw
from melva_core.report.markup import styles, templates


def table_html(
    cells: Sequence[Cell], caption: str | None, index: int, layout: str, records: int, confidence: float
) -> str:
    height = max((cell.row + cell.rowspan for cell in cells), default=0)
    width = max((cell.col + cell.colspan for cell in cells), default=0)
    drawing = draw(cells, (height, width), (limits.NOTEBOOK_ROWS, limits.NOTEBOOK_COLUMNS))
    return (
        templates()
        .get_template("notebook.html")
        .render(
            caption=caption,
            index=index,
            layout=layout,
            records=records,
            confidence=confidence,
            drawing=drawing,
            css=styles("roles.css"),
        )
    )
