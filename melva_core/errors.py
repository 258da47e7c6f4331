"""What can go wrong, in words that a user can act on."""

import logging
import shlex
import traceback
from dataclasses import dataclass, field
from typing import Literal


class MelvaError(Exception):
    """The base of every error that Melva raises on purpose. Its message names the cause."""


class UsageError(MelvaError):
    """A wrong call or configuration: nothing was done, and a retry cannot help."""


class PageError(MelvaError):
    """One page cannot be read. The message gives the cause; the caller knows the page."""


class LoginError(MelvaError):
    """Melva could not sign in to a site, and does not try again in this run."""


class SignedOut(MelvaError):
    """A page's script has turned to the login page."""


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that a person should know about one page. Work on the others goes on."""

    site: str
    url: str
    stage: str
    message: str
    failure: bool = True  # False for a notice, which leaves the exit status at 0.
    traceback: str = field(default="", compare=False, repr=False)  # For the log, from whichever process.
    # Names the loss that was refused, alike in each run that meets it. See `store/refusals.py`.
    loss: str | None = None
    # For the notices that the pipeline sorts out.
    code: Literal["empty page", "untyped column", "login"] | None = None


def accept_advice(site: str) -> str:
    """The sentence that ends the message of a refused loss."""
    return f"If the loss is real, run it again with `--site {shlex.quote(site)} --accept-loss`"


def refusal(site: str, url: str, stage: str, reason: str, loss: str | None) -> Problem:
    """The failure of a page or a listing whose loss of rows is not believed."""
    return Problem(
        site, url, stage, f"{reason}. Its rows are kept, but stale. {accept_advice(site)}", loss=loss
    )


def problem_of(site: str, url: str, stage: str, error: Exception) -> Problem:
    """The failure of one page. An exception that Melva did not raise on purpose keeps its traceback."""
    if isinstance(error, MelvaError):
        return Problem(site, url, stage, str(error), code="login" if isinstance(error, LoginError) else None)
    message = f"unexpected {type(error).__name__}: {error}. --verbose shows the traceback"
    return Problem(site, url, stage, message, traceback="".join(traceback.format_exception(error)))


def log_problem(problem: Problem) -> None:
    """Logs the traceback of an unexpected exception, if the problem is one."""
    if problem.traceback:
        logging.getLogger(__name__).info(
            "%s, in %s:\n%s", problem.url, problem.stage, problem.traceback.rstrip()
        )
