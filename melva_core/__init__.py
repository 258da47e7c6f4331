"""Tables and triples from web pages. The names in `__all__` are public; all else may change."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["MelvaError", "Table", "Triple", "read_tables", "read_triples"]

if TYPE_CHECKING:
    from melva_core.api import read_tables, read_triples
    from melva_core.errors import MelvaError
    from melva_core.results import Table, Triple
else:
    _MODULES = {
        "MelvaError": "errors",
        "Table": "results",
        "Triple": "results",
        "read_tables": "api",
        "read_triples": "api",
    }

    # Lazy, because every command imports this package, and most need little of it.
    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
