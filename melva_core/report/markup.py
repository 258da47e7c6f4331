"""The templates, and the filters through which a page's text reaches them."""

import json
import re
from functools import cache, partial
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from melva_core import limits
from melva_core.sources.sites import is_url

# Controls, which a browser drops, and the overrides that would reverse the text around them.
_UNSEEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("melva_core.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        cell=lambda text: _legible(text, limits.REPORT_CELL_CHARS),
        line=lambda text: _legible(text, limits.REPORT_TEXT_CHARS),
        json=partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
        number="{:,}".format,
        counted=_counted,
        moment="{:%Y-%m-%d %H:%M}".format,
    )
    environment.tests["web_address"] = lambda url: is_url(url) and len(url) <= limits.MAX_URL_CHARS
    return environment


def assets(*names: str) -> str:
    folder = files("melva_core.report.templates")
    return "".join((folder / name).read_text(encoding="utf-8") for name in names)


def _legible(text: str, most: int) -> str:
    cut = text if len(text) <= most else f"{text[:most]}…"
    return _UNSEEN.sub(lambda match: ascii(match[0])[1:-1], cut)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else noun + 's'}"
