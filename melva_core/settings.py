"""The options of extraction, validated once and shared by the commands and the flows."""

import re
from datetime import date, timedelta
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from melva_core.expressions import checked_css, checked_regex, checked_xpath, has_inner_absolute

Method = Literal["default", "paper"]
RenderMode = Literal["auto", "never", "always"]
Follow = Literal["pages", "items"]
RecordKind = Literal["card", "item", "table"]
Clusterer = Literal["kmeans", "complete", "single", "ward", "average", "spectral"]

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}
_AGE = re.compile(r"(\d{1,4}(?:\.\d+)?) ?([smhdw])")


class Options(BaseModel):
    """The base of all settings: immutable, and strict about names, so that a typing error shows."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class GeneticSettings(Options):
    """The search over feature masks. Names and defaults are the paper's."""

    cxpb: float = Field(default=0.10, ge=0, le=1)
    mutpb: float = Field(default=0.04, ge=0, le=1)
    ngen: int = Field(default=10, ge=0)
    psize: int = Field(default=10, ge=2)
    mu: float = Field(default=0.5, gt=0, le=1)
    lambda_: float = Field(default=0.9, gt=0, alias="lambda")
    es: int = Field(default=3, ge=1)
    clusterer: Clusterer = "kmeans"
    seed: int = 0


class LearningSettings(Options):
    """How seeds are expanded into patterns."""

    method: Method = "default"
    discover: bool = False
    subject: str | None = None  # The relation that names what a page is about.
    dimensions: int = Field(default=128, ge=8, le=1024)  # Of one tag's vector.
    length: int = Field(default=12, ge=4, le=64)  # Of a tag sequence.
    rounds: int = Field(default=6, ge=0)
    sample: int = Field(default=60, ge=2)  # Pages of each site to learn from, beside the seed pages.
    network: bool = True
    seed: int = 0


class Login(Options):
    """Where a site's login form is, and the environment variables that hold what to type into it."""

    url: str
    username_env: str
    password_env: str


class CrawlSettings(Options):
    """Which pages of a site are fetched, and how politely. Secrets are named here, never held."""

    depth: int = Field(default=0, ge=0)
    follow: Follow | None = None
    max_pages: int = Field(default=1000, ge=1)
    max_age: str | None = None  # So long, a page is not fetched while its card and its sitemap date stay.
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    rate: float = Field(default=4.0, gt=0)  # Requests a second to one host, over all workers.
    robots: bool = True
    sitemaps: bool = True
    timeout: float = Field(default=30.0, gt=0)  # Seconds of silence.
    retries: int = Field(default=2, ge=0)
    proxy_env: str | None = None
    headers_env: dict[str, str] = Field(default_factory=dict)  # For each header, its variable.
    cookies_env: str | None = None
    login: Login | None = None

    @field_validator("max_age", mode="before")
    @classmethod
    def _number_with_unit(cls, age: object) -> object:
        if age is not None and not (isinstance(age, str) and _AGE.fullmatch(age)):
            raise ValueError(f'give a number and one of s, m, h, d and w, such as "7d", not {age!r}')
        return age

    @property
    def longest_skip(self) -> timedelta | None:
        """`max_age`, where there are cards or sitemaps to go by."""
        age = _AGE.fullmatch(self.max_age or "")
        applies = self.follow == "items" or (self.depth and self.sitemaps)
        return timedelta(seconds=float(age[1]) * _SECONDS[age[2]]) if age and applies else None

    @property
    def load_more(self) -> int:
        """How often a listing may be lengthened in the browser. Each time counts as one more page of it."""
        return self.max_pages - 1 if self.follow else 0


class BrowserStep(Options):
    """One of: wait for a CSS selector, wait some seconds, click, or give a field its `value`."""

    wait: str | float | None = None
    click: str | None = None
    fill: str | None = Field(default=None, min_length=1)
    select: str | None = Field(default=None, min_length=1)
    value: str | None = None

    @field_validator("value", mode="before")
    @classmethod
    def _as_typed(cls, value: object) -> object:
        """A number, a date or a truth value needs no quotes."""
        return str(value).lower() if isinstance(value, int | float | date) else value

    @property
    def field(self) -> str | None:
        """The label or selector of the field that it sets."""
        return self.fill or self.select


class Correction(Options):
    """Names a table or a list by its page, or by some of its texts, and says how those like it are read."""

    page: str | None = None
    table: int | None = Field(default=None, ge=0)
    list: int | None = Field(default=None, ge=0)
    labels: tuple[str, ...] = ()
    values: tuple[str, ...] = ()
    layout: Literal["horizontal", "vertical", "matrix"] | None = None
    data: bool | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.list is not None:
            if self.table is not None or self.labels or self.layout or not self.page or self.data is None:
                raise ValueError(
                    "a list takes page, list and data, as in page = 'mugs', list = 1, data = true"
                )
        elif not (self.labels or self.values or (self.page and self.table is not None)):
            raise ValueError("name the table: by some of its labels or values, or by page and table")
        if not (self.labels or self.values or self.layout or self.data is not None):
            raise ValueError("say what is right: labels, values, layout or data")
        return self


class OwnField(Options):
    """A column that a person defines: by a selector, or as a part of a column that Melva reads."""

    name: str = Field(min_length=1)
    of: RecordKind | None = None  # By default cards, or whatever has the `column`.
    css: str | None = None
    xpath: str | None = None
    column: str | None = Field(default=None, min_length=1)
    attribute: str | None = Field(default=None, min_length=1)
    regex: str | None = Field(default=None, min_length=1)
    all: bool | None = None  # A list of every match, in place of the first.
    optional: bool = False  # It is no failure if it matches nowhere.

    @property
    def kinds(self) -> tuple[RecordKind, ...]:
        """The records that it is sought in."""
        return (self.of,) if self.of else ("card", "item", "table") if self.column else ("card",)

    @field_validator("css", "xpath", "regex")
    @classmethod
    def _is_well_formed(cls, expression: str | None, info: ValidationInfo) -> str | None:
        check = {"css": checked_css, "xpath": checked_xpath, "regex": checked_regex}[str(info.field_name)]
        try:
            return None if expression is None else check(expression)
        except ValueError as error:
            raise ValueError(f"in the field {info.data.get('name', '')}, {error}") from None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        places = [key for key in ("css", "xpath", "column") if getattr(self, key)]
        if len(places) > 1:
            raise ValueError(f"give either {places[0]} or {places[1]}")
        if not (places or self.attribute or self.regex):
            raise ValueError("say where it is: with css, xpath, column, attribute or regex")
        if self.column and self.attribute:
            raise ValueError("a column has no attribute: give css or xpath in its place")
        if self.of == "table" and not self.column:
            raise ValueError("a table's field is a part of one of its columns: give column and regex")
        if self.all and "table" in self.kinds:
            raise ValueError('a table has one value in each cell. For a list, add of = "card" or of = "item"')
        if self.xpath and self.of != "item" and has_inner_absolute(self.xpath):
            raise ValueError("within a card, begin each inner path with a dot, as in count(.//a)")
        return self


class OwnSettings(Options):
    """A person's last word on a site's columns, and on its main list."""

    fields: tuple[OwnField, ...] = ()
    cards: Annotated[str, AfterValidator(checked_css)] | None = None

    @field_validator("fields")
    @classmethod
    def _one_of_each_name(cls, fields: tuple[OwnField, ...]) -> tuple[OwnField, ...]:
        names = [(field.name.casefold(), kind) for field in fields for kind in field.kinds]
        if twice := next((pair for pair in names if names.count(pair) > 1), None):
            raise ValueError(f"two fields are called {twice[0]}. Keep one, or tell them apart with of")
        return fields

    def of_items(self) -> "OwnSettings":
        """Those that may be found in entities, and so are judged only once patterns have been learnt."""
        return OwnSettings(fields=tuple(self.fields_of("item")))

    def fields_of(self, kind: RecordKind) -> list[OwnField]:
        return [field for field in self.fields if kind in field.kinds]


class Settings(OwnSettings):
    """How the pages of one site are read."""

    method: Method = "default"
    render: RenderMode = "auto"
    steps: tuple[BrowserStep, ...] = ()
    chromium: str | None = None
    keep_hidden: bool = False
    text: bool = False  # An item also has its page's main text.
    corrections: tuple[Correction, ...] = ()
    genetic: GeneticSettings = GeneticSettings()


class PatternName(Options):
    """A pattern, as the summary and the view `patterns` show it."""

    relation: str = Field(min_length=1)
    pattern: str = Field(min_length=1)


class TripleSettings(Options):
    """What a person can say about a site's patterns, and about the pages that they apply to."""

    drop: tuple[PatternName, ...] = ()
    pin: tuple[PatternName, ...] = ()
    entities: tuple[str, ...] = ()  # Address patterns. With none, any page may be one.
    not_entities: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if both := next((name for name in self.pin if name in self.drop), None):
            raise ValueError(f"the pattern {both.pattern!r} of {both.relation} is both dropped and pinned")
        return self


class TripleCorrections(TripleSettings):
    """Those settings as they are stored with a site, so that both flows obey them."""

    folders: tuple[str, ...] = ()  # Where the addresses of its files begin, each with its last slash.

    @property
    def is_empty(self) -> bool:
        return not (self.drop or self.pin or self.entities or self.not_entities)
