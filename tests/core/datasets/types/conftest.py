import duckdb
import pytest

from melva_core.datasets.types.columns import decide_types
from melva_core.datasets.types.model import TypeSettings


@pytest.fixture(scope="session")
def connection():
    with duckdb.connect(config={"threads": 1, "autoload_known_extensions": False}) as connection:
        yield connection


@pytest.fixture(scope="session")
def read(connection):
    """Gives the decided type of some texts, and the values that its SQL makes of them."""

    def read(texts, language=None, /, **settings):
        connection.execute("CREATE OR REPLACE TABLE page AS SELECT unnest(?::VARCHAR[]) AS cell", [texts])
        texts_sql, stated = {"cell": "FROM page"}, TypeSettings(**settings)
        decided = decide_types(connection, texts_sql, language=language, settings=stated)["cell"]
        selected = ", ".join(sql for _, sql in decided.columns("cell"))
        rows = connection.execute(f"SELECT {selected} FROM page").fetchall()
        return decided, [row if len(row) > 1 else row[0] for row in rows]

    return read
