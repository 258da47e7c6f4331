"""What can go wrong, in words that a user can act on."""

from dataclasses import dataclass


class MelvaError(Exception):
    """The base of every error that Melva raises on purpose. Its message names the cause."""


class UsageError(MelvaError):
    """A wrong call or configuration: nothing was done, and a retry cannot help."""


class PageError(MelvaError):
    """One page cannot be read. The message gives the cause; the caller knows the page."""


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that a person should know about one page. Work on the others goes on."""

    site: str
    url: str
    stage: str
    message: str
    failure: bool = True  # False for a notice, which leaves the exit status at 0.
