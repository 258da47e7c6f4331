"""Parts the sites into folds, so that each is measured by weights that were fitted without it."""

from functools import cache
from pathlib import Path
from zlib import crc32

from tldextract import TLDExtract

FOLDS = 5
_DOMAINS = TLDExtract(suffix_list_urls=(), cache_dir=None)


@cache
def site_of(url: str) -> str:
    """`acme` for `https://shop.acme.co.uk/`: a company's hosts share their templates."""
    return _DOMAINS(url).domain or url


def fold_of(site: str) -> int:
    return crc32(site.encode()) % FOLDS


def folder_without(fold: int) -> Path:
    """Where the weights are that have not seen a fold."""
    return Path(__file__).parents[2] / "build" / "folds" / str(fold)
