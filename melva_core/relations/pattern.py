"""A readable rule for where a value stands. It applies to a page with no model."""

from typing import Any, NamedTuple, Self

from melva_core.relations.anchors import Anchor, in_column, next_to, stretches
from melva_core.relations.cuts import Cut
from melva_core.relations.paths import Path, Step, is_on, nodes_on
from melva_core.relations.spots import ELEMENT, JSON, Spot, spots_in, text_at
from melva_core.relations.view import View
from melva_core.relations.wording import is_separator, value_key


class Found(NamedTuple):
    text: str
    spot: Spot


class Pattern(NamedTuple):
    kind: str  # Of spot.
    path: Path = Path()  # For JSON, one step whose tag is the path of the data.
    anchor: Anchor | None = None
    ordinal: int = 0  # Which of the element's texts or lines, from 1; 0 for all.
    cut: Cut | None = None
    first: bool = False  # Only the first value of the page.

    def find(self, view: View) -> list[Found]:
        """In document order, each value once."""
        found: dict[str, Found] = {}
        for spot in self._spots(view):
            whole = text_at(view, spot)
            for text in self.cut.apply(whole) if self.cut else [whole]:
                if not is_separator(text):
                    found.setdefault(value_key(text), Found(text, spot))
            if self.first and found:
                return list(found.values())[:1]
        return list(found.values())

    def _spots(self, view: View) -> list[Spot]:
        anchor, path = self.anchor, self.path
        if self.kind == JSON:
            wanted = path.steps[0].tag
            return [
                Spot(JSON, datum.node, at, at) for at, datum in enumerate(view.data) if datum.path == wanted
            ]
        if anchor and anchor.how != "under":
            beside = in_column(view, anchor) if anchor.how == "column" else next_to(view, anchor, self.kind)
            return [spot for spot in beside if is_on(view, spot.node, path)]
        headed = stretches(view, anchor) if anchor else None
        if headed == []:
            return []
        chosen = slice(self.ordinal - 1, self.ordinal) if self.ordinal else slice(None)
        spots = [spot for node in nodes_on(view, path) for spot in spots_in(view, node, self.kind)[chosen]]
        return [spot for spot in spots if not headed or any(spot.start in stretch for stretch in headed)]

    def describe(self) -> str:
        what = "JSON-LD" if self.kind == JSON else "" if self.kind == ELEMENT else self.kind
        what += f" {self.ordinal}" * bool(self.ordinal)
        where = self.path.describe()
        if what and where and self.kind != JSON:
            what += " of"
        parts = ["first" * self.first, what, where, self.anchor.describe() if self.anchor else ""]
        return " ".join(filter(None, parts)) + (f", {self.cut.describe()}" if self.cut else "")

    def to_data(self) -> dict[str, Any]:
        return self._asdict() | {
            "path": {"steps": [step._asdict() for step in self.path.steps], "within": self.path.within},
            "anchor": self.anchor and self.anchor._asdict(),
            "cut": self.cut and self.cut._asdict(),
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        steps = tuple(Step(**step)._replace(names=tuple(step["names"])) for step in data["path"]["steps"])
        parts: dict[str, Any] = {
            "path": Path(steps, data["path"]["within"]),
            "anchor": data["anchor"] and Anchor(**data["anchor"]),
            "cut": data["cut"] and Cut(**data["cut"]),
        }
        return cls(data["kind"], **parts, ordinal=data["ordinal"], first=data["first"])
