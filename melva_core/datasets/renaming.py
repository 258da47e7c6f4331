"""Gives a site's views the names that melva.toml asks for."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from duckdb import DuckDBPyConnection

from melva_core.datasets.catalogue import publish, stored_views, withdraw
from melva_core.datasets.names import identifier
from melva_core.validation import suggestion


def rename_views(connection: DuckDBPyConnection, site: str, renames: Mapping[str, str]) -> Iterator[str]:
    """Yields a message for each wish that cannot be met."""
    views = stored_views(connection)
    own = {view.given_name: view for view in views if view.site == site}
    for old in renames:
        # The view of the entities comes only with the first triples.
        if old not in own and old != identifier(site, "site"):
            given = next(
                (view.given_name for view in own.values() if renames.get(view.given_name) == old), None
            )
            hint = f"change the line for {given} instead" if given else own and suggestion(old, own)
            yield f"views.{old} in melva.toml names no view of this site" + (f"; {hint}" if hint else "")
    wishes = {old: new for old, new in renames.items() if old in own}
    holders = {name: view for view in views if view.site != site for name in (view.name, view.given_name)}
    while True:  # A view that keeps its name may stand in the way of another.
        holders |= {name: view for name, view in own.items() if name not in wishes}
        if (old_name := next((old for old, new in wishes.items() if new in holders), None)) is None:
            break
        new = wishes.pop(old_name)
        yield f"data.{old_name} cannot be called {new}: a view of {holders[new].site} has that name"
    moved = [view for old, view in own.items() if view.name != wishes.get(old, old)]
    for view in moved:
        withdraw(connection, view)
    for view in moved:
        name = wishes.get(view.given_name, view.given_name)
        connection.execute("UPDATE _melva.views SET view_name = ? WHERE view_id = ?", [name, view.view_id])
        if view.fingerprint is not None:  # Otherwise it has no table yet, and is published once built.
            publish(connection, replace(view, name=name))
