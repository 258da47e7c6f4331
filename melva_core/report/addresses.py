"""Pages as the report names them. It gets passed around, so a file is named from its site's folder."""

from collections.abc import Mapping
from dataclasses import dataclass
from os.path import commonprefix
from pathlib import PurePath

from melva_core.report.source import Source
from melva_core.sources.sites import is_url


@dataclass(frozen=True, slots=True)
class Addresses:
    folders: Mapping[str, str]  # By site: the one that holds all its files, with its last slash.

    def shown(self, site: str, text: str) -> str:
        """An address, or a message that may hold some."""
        folder = self.folders.get(site, "")
        return text.replace(folder, "") if len(folder) > 1 else text

    def ending(self, site: str, url: str) -> str:
        """Enough of the address to tell `index.html` from `teas/index.html`."""
        folder = self.folders.get(site)
        if not folder or is_url(url) or not url.startswith(folder):
            return url
        return f"{PurePath(folder).name}/{url.removeprefix(folder)}".removeprefix("/")


def addresses_of(source: Source) -> Addresses:
    # What the first and the last address have in common, all have.
    ends = source.of_sites(
        """SELECT site, [min(url), max(url)] AS urls
           FROM (SELECT site, url FROM pages
                 UNION ALL SELECT site, url FROM changes
                 UNION ALL SELECT site, url FROM problems WHERE site NOT IN (SELECT site FROM pages))
           WHERE site IN $sites AND starts_with(url, '/') GROUP BY site"""
    )
    return Addresses({row["site"]: commonprefix(row["urls"]).rpartition("/")[0] + "/" for row in ends})  # noqa: RUF071
