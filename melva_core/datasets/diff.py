"""`diff.NAME`: each version in a view's history beside the one that it replaces. It stores nothing."""

from collections.abc import Sequence

from melva_core.datasets.names import quoted
from melva_core.datasets.types.profile import literal

# The columns of `_melva.versions` that a history table has after its public ones. No name made from a page
# has a space.
LINEAGE = {
    name: name.replace("_", " ") + " "
    for name in ("row_id", "follows", "added_in", "removed_in", "redefined")
}


def diff_query(history_table: str, names: Sequence[str], history_names: Sequence[str]) -> str:
    """`names` are the view's columns, and `history_names` what the history calls the same ones."""
    row_id, follows, added_in, removed_in, redefined = map(quoted, LINEAGE.values())

    def row(alias: str, *, is_replaced: bool = False) -> str:
        fields = []
        for name, stored in zip(names, history_names, strict=False):
            value = f"{alias}.{quoted(stored)}"
            if is_replaced:  # What a column held before it was mended is no earlier value of the site's.
                value = f"if(list_contains(n.{redefined}, {literal(name)}), NULL, {value})"
            fields.append(f"{quoted(name)} := {value}")
        return f"struct_pack({', '.join(fields)})"

    # `retention_days` may have pruned the version that another follows.
    return f"""
        SELECT n.{added_in} AS run_id, n.valid_from AS changed_at,
               CASE WHEN n.{follows} IS NULL THEN 'added' ELSE 'changed' END AS kind,
               CASE WHEN n.{follows} IS NOT NULL THEN {row("o", is_replaced=True)} END AS "old",
               {row("n")} AS "new"
        FROM {history_table} n
        LEFT JOIN {history_table} o ON o.{row_id} = n.{follows} AND o.valid_to = n.valid_from
        WHERE n.{added_in} IS NOT NULL AND (n.{follows} IS NULL OR o.{row_id} IS NOT NULL)
        UNION ALL
        SELECT o.{removed_in}, o.valid_to, 'removed', {row("o")}, NULL
        FROM {history_table} o WHERE o.{removed_in} IS NOT NULL"""
