"""A table in a notebook, in the colours of the report."""

from melva_core import limits
from melva_core.extract.tables.model import Table
from melva_core.report.drawing import draw
from melva_core.report.markup import styles, templates


def table_html(table: Table) -> str:
    height = max((cell.row + cell.rowspan for cell in table.cells), default=0)
    width = max((cell.col + cell.colspan for cell in table.cells), default=0)
    drawing = draw(table.cells, (height, width), (limits.NOTEBOOK_ROWS, limits.NOTEBOOK_COLUMNS))
    return (
        templates()
        .get_template("notebook.html")
        .render(table=table, drawing=drawing, css=styles("roles.css"))
    )
