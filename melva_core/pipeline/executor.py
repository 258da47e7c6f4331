"""What the pipeline asks of an executor, and the executor that is this process."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

if TYPE_CHECKING:
    from melva_core.crawl.crawler import Crawler
    from melva_core.crawl.http.access import Access
    from melva_core.store.runs import Run

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
OpenCrawler = Callable[[], AbstractContextManager["Crawler"]]


class StepFailed(Exception):
    """A step raised, or lost its worker. If a step that it depends on did so first, that one is named."""

    def __init__(self, step: str, cause: Exception) -> None:
        super().__init__(step, cause)
        self.step, self.cause = step, cause


class Future(Protocol[T_co]):
    def done(self) -> bool: ...

    def result(self) -> T_co:
        """Waits for the step. Raises `StepFailed`."""


class Executor(Protocol):
    @property
    def workers(self) -> int:
        """How many steps can run at once."""

    @property
    def is_inline(self) -> bool:
        """Whether steps run in this process, and so can use a tree that was parsed here."""

    def submit(self, step: Callable[..., T], *arguments: object) -> Future[T]:
        """A future among the arguments, or in a list there, stands for its result. That is not moved."""

    def submit_batch(
        self, batch: Any, stages: Sequence[Callable[..., Any]], last: Callable[..., T]
    ) -> Future[T]:
        """Passes a batch through the stages and then `last`, all in one process."""

    def crawlers(self, site: str, access: "Access", run_key: str) -> OpenCrawler:
        """What a step calls to get a crawler. All of them keep one rate for each host, and one cookie jar."""

    def flow_run_id(self) -> str | None:
        """The id that an orchestrator has for the work under way."""

    def run_ended(self, run: "Run") -> None:
        """Lets an orchestrator keep a summary."""


@dataclass(frozen=True, slots=True)
class _Finished(Generic[T]):
    outcome: T | StepFailed

    def done(self) -> bool:
        return True

    def result(self) -> T:
        if isinstance(self.outcome, StepFailed):
            raise self.outcome
        return self.outcome


class InlineExecutor(ExitStack):
    """Runs each step at once, in this process. Leaving it closes its crawlers."""

    workers, is_inline = 1, True

    def submit(self, step: Callable[..., T], *arguments: object) -> Future[T]:
        try:
            return _Finished(step(*map(_resolved, arguments)))
        except StepFailed as earlier:
            return _Finished(earlier)
        except Exception as error:  # noqa: BLE001  # Whoever asks for the result gets it.
            return _Finished(StepFailed(step.__name__, error))

    def submit_batch(
        self, batch: Any, stages: Sequence[Callable[..., Any]], last: Callable[..., T]
    ) -> Future[T]:
        future = batch
        for stage in stages:
            future = self.submit(stage, future)
        return self.submit(last, future)

    def crawlers(self, site: str, access: "Access", run_key: str) -> OpenCrawler:
        from melva_core.crawl.crawler import Crawler  # httpx is slow to import, and files do without it.
        from melva_core.crawl.http.rate_limit import LocalRateLimiter

        crawler = self.enter_context(Crawler(site, access, LocalRateLimiter(), run_key))
        return lambda: nullcontext(crawler)

    def flow_run_id(self) -> None:
        return None

    def run_ended(self, run: "Run") -> None:
        pass


def _resolved(argument: object) -> object:
    if isinstance(argument, list):
        return list(map(_resolved, argument))
    return argument.result() if isinstance(argument, _Finished) else argument
