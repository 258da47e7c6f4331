"""Reads `melva.toml`, and gives each site's plan. A site takes every setting under its own name."""

import os
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, field_validator

from melva_core.config.alerts import Alert
from melva_core.config.schedule import checked_cron, checked_zone
from melva_core.crawl.urls import site_of
from melva_core.datasets.settings import ViewSettings
from melva_core.errors import UsageError
from melva_core.extract.triples.request import learning_settings
from melva_core.settings import (
    BrowserStep,
    CrawlSettings,
    Login,
    Options,
    Settings,
    TripleCorrections,
    TripleSettings,
)
from melva_core.sources.sites import Site, is_url, storable
from melva_core.validation import listed, suggestion, validated

if TYPE_CHECKING:
    from melva_core.document.page import Page

DEFAULT_DATABASE = "melva.duckdb"
Section = TypeVar("Section", bound=Options)
NonEmpty = Annotated[str, Field(min_length=1)]
DEFAULT_FILE = Path("melva.toml")
_STEPS = ({"wait"}, {"click"}, {"fill", "value"}, {"select", "value"})


@dataclass(frozen=True, slots=True)
class Plan:
    site: Site
    settings: Settings = field(default_factory=Settings)
    crawl: CrawlSettings = field(default_factory=CrawlSettings)
    retention_days: int | None = None  # History older than this is pruned. None keeps all.
    views: ViewSettings | None = None  # None keeps those that the site was last given.
    items: bool = True  # With no seeds, the site's items and cards serve as such.
    triples: TripleCorrections | None = None  # None keeps those that the site was last given.
    held: "tuple[Page, ...]" = ()  # Pages that the caller has, beside those of the site's sources.
    is_whole: bool = False  # Its sources and crawl are all of the site. Otherwise they add to what is stored.
    accept_loss: bool = False  # For one run: the losses that the last one refused are real.
    retype: bool = False  # For one run: the types of columns are decided afresh.


class SiteConfig(CrawlSettings, Settings, ViewSettings, TripleSettings):
    start: Annotated[tuple[NonEmpty, ...], Field(min_length=1), BeforeValidator(listed)]
    schedule: Annotated[str, AfterValidator(checked_cron)] | None = None
    timezone: Annotated[str, AfterValidator(checked_zone)] = "UTC"
    seeds: NonEmpty | None = None
    discover: bool | None = None
    items: bool = True
    subject: NonEmpty | None = None
    learning: dict[str, object] = Field(default_factory=dict)

    _one_or_more = field_validator("include", "exclude", "entities", "not_entities", mode="before")(listed)

    @field_validator("start")
    @classmethod
    def _known_schemes(cls, sources: tuple[str, ...]) -> tuple[str, ...]:
        for source in sources:
            if (scheme := re.match(r"(\w+):/", source)) and not is_url(source):
                raise ValueError(f"a URL begins with http:// or https://, not {scheme[0]}")
        return sources

    @field_validator("proxy_env", "cookies_env", "headers_env")
    @classmethod
    def _names_of_variables(cls, value: str | dict[str, str], info: ValidationInfo) -> object:
        names = value.values() if isinstance(value, dict) else [value]
        if not all(name.isascii() and name.isidentifier() for name in names):
            example = f"SHOP_{str(info.field_name).removesuffix('_env').upper()}"
            raise ValueError(f"give the name of an environment variable, such as {example}, not its value")
        return value

    @field_validator("login")
    @classmethod
    def _usable_login(cls, login: Login) -> Login:
        if site_of(login.url) is None or "@" in urlsplit(login.url).netloc:
            raise ValueError("its url is that of the login page, with http:// or https:// and no password")
        if not all(
            name.isascii() and name.isidentifier() for name in (login.username_env, login.password_env)
        ):
            raise ValueError(
                "give the names of environment variables, such as SHOP_PASSWORD, not their values"
            )
        return login

    @field_validator("steps")
    @classmethod
    def _one_action_each(cls, steps: tuple[BrowserStep, ...]) -> tuple[BrowserStep, ...]:
        if any(step.model_fields_set not in _STEPS for step in steps):
            raise ValueError(
                "each step is one wait or one click, or one fill or select with its value, as in "
                '[{ fill = "Town", value = "Ely" }, { click = "#search" }, { wait = 2 }]'
            )
        return steps

    @field_validator("learning")
    @classmethod
    def _known_tuning(cls, tuning: dict[str, object]) -> dict[str, object]:
        try:
            learning_settings(tuning)
        except UsageError as error:
            raise ValueError(str(error)) from error
        return tuning

    def part(self, kind: type[Section]) -> Section:
        return kind.model_construct(**{name: getattr(self, name) for name in kind.model_fields})


class Contents(Options):
    """The file as it is written."""

    database: NonEmpty = DEFAULT_DATABASE
    scheduler: NonEmpty | None = None
    workers: int | None = Field(default=None, ge=1)
    retention_days: int | None = Field(default=None, ge=0)
    sites: dict[str, SiteConfig] = Field(default_factory=dict)
    alerts: dict[str, Alert] = Field(default_factory=dict)

    @field_validator("sites")
    @classmethod
    def _names_of_deployments(cls, sites: dict[str, SiteConfig]) -> dict[str, SiteConfig]:
        for name in sites:
            if not re.fullmatch(r"\w[\w.:-]*", name):
                raise ValueError(f"{name!r} cannot be a site's name: use letters, digits and - _ . :")
        return sites


class Config(Contents):
    """The file, and where it is. Its paths are relative to that place."""

    file: Path

    def path(self, written: str) -> Path:
        return self.file.parent / Path(written).expanduser()

    def chosen(self, names: list[str]) -> list[str]:
        """These sites, or with no `names` all of them."""
        if not self.sites:
            raise UsageError(f"{self.file} lists no site. Add one, as [sites.NAME] with a start")
        if unknown := [name for name in names if name not in self.sites]:
            raise UsageError(f"{self.file} has no site {unknown[0]!r}; {suggestion(unknown[0], self.sites)}")
        return list(dict.fromkeys(names or self.sites))

    def plan(self, name: str) -> Plan:
        site = self.sites[name]
        paths = tuple(str(self.path(source).absolute()) for source in site.start if not is_url(source))
        sources = Site(name, name, paths, tuple(filter(is_url, site.start)))
        settings, crawl = site.part(Settings), site.part(CrawlSettings)
        views, triples = site.part(ViewSettings), self.triple_corrections(name)
        return Plan(sources, settings, crawl, self.retention_days, views, site.items, triples, is_whole=True)

    def triple_corrections(self, name: str, other_paths: Sequence[str] = ()) -> TripleCorrections:
        """`other_paths` are read as this site, although the file does not name them."""
        site = self.sites[name]
        paths = [*(self.path(source) for source in site.start if not is_url(source)), *map(Path, other_paths)]
        real = (os.path.realpath(path if path.is_dir() else path.parent) for path in paths)
        folders = dict.fromkeys(storable(folder).rstrip("/") + "/" for folder in real)
        needed = tuple(folders) if site.entities or site.not_entities else ()
        return TripleCorrections(**dict(site.part(TripleSettings)), folders=needed)


def load_config(file: Path) -> Config:
    """Returns the configuration, or raises `UsageError` with the file's name and what is wrong in it."""
    try:
        written = tomllib.loads(file.read_text(encoding="utf-8-sig"))
        contents = validated(Contents, {key: _frozen(value) for key, value in written.items()}, strict=True)
    except FileNotFoundError as error:
        raise UsageError(f"{file}: no such file. `melva init` writes one to start from") from error
    except OSError as error:
        raise UsageError(f"{file}: cannot be read: {error.strerror}") from error
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise UsageError(f"{file}: not valid TOML: {error}") from error
    except UsageError as error:
        raise UsageError(f"{file}: {error}") from None
    return Config.model_construct(file=file, **dict(contents))


def _frozen(value: object) -> object:
    """Turns lists into tuples, since strict validation takes no list for a tuple."""
    if isinstance(value, dict):
        return {key: _frozen(item) for key, item in value.items()}
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
