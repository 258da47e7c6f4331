"""What rendering has shown of a site's templates, in this run and in earlier ones."""

from collections import defaultdict
from datetime import UTC, date, datetime
from typing import NamedTuple, Self

from melva_core import limits


class Look(NamedTuple):
    """What is known of one page that has scripts."""

    template: str
    day: date | None = None  # When it was rendered to see whether that gives more, if it ever was.
    gave_more: bool = False
    is_doubtful: bool = False  # One of its own data requests failed, so the next run looks once more.

    @property
    def is_recent(self) -> bool:
        return self.day is not None and (today() - self.day).days < limits.MAX_LOOK_DAYS

    def pack(self) -> str:
        return f"{self.template} {self.day or '-'} {self.gave_more:d} {self.is_doubtful:d}"

    @classmethod
    def unpack(cls, text: str) -> Self:
        template, day, *flags = text.split()
        return cls(
            template, None if day == "-" else date.fromisoformat(day), *(each == "1" for each in flags)
        )


class Looks:
    """A template is scripted once rendering gave more on one page, and static once enough gave none."""

    def __init__(self) -> None:
        self._scripted: set[str] = set()
        self._static: defaultdict[str, set[str]] = defaultdict(set)  # The pages that gave no more.

    def add(self, url: str, look: Look) -> None:
        if look.gave_more:
            self._scripted.add(look.template)
        elif look.is_recent and len(self._static[look.template]) < limits.MAX_LOOKS:
            self._static[look.template].add(url)

    def is_scripted(self, template: str) -> bool:
        return template in self._scripted

    def is_static(self, template: str) -> bool:
        return template not in self._scripted and len(self._static[template]) >= limits.MAX_LOOKS

    def is_due(self, look: Look) -> bool:
        """Whether a page that is stored as a static one is to be fetched whole, for a new look."""
        if look.day is None:
            return self.is_scripted(look.template)
        return look.is_doubtful or not look.is_recent


def today() -> date:
    return datetime.now(UTC).date()
