"""Typed data from web pages. The names in `__all__` are public; all else may change."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "MelvaError",
    "RunSummary",
    "Table",
    "Triple",
    "View",
    "read",
    "read_tables",
    "read_triples",
    "refresh",
]

if TYPE_CHECKING:
    from melva_core.api.extraction import read_tables, read_triples
    from melva_core.api.runs import RunSummary, read, refresh
    from melva_core.api.views import View
    from melva_core.errors import MelvaError
    from melva_core.results import Table, Triple
else:
    _MODULES = {
        "MelvaError": "errors",
        "RunSummary": "api.runs",
        "Table": "results",
        "Triple": "results",
        "View": "api.views",
        "read": "api.runs",
        "read_tables": "api.extraction",
        "read_triples": "api.extraction",
        "refresh": "api.runs",
    }

    # Lazy, because every command imports this package, and most need little of it.
    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
