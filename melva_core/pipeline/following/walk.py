"""The fetch step that goes on along next links, so that a chain does not cost a batch for each page."""

import time
from collections import deque
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from melva_core import limits
from melva_core.crawl.request import Request
from melva_core.pipeline import stages
from melva_core.pipeline.batch import Batch, Item, memory_of
from melva_core.pipeline.following.chain import Chain, Visit
from melva_core.pipeline.following.reach import WebReach


@dataclass(frozen=True, slots=True, kw_only=True)
class Walk(Batch):
    """A batch that fetches the next pages of some listings, one after another, on a worker.

    Its chains are copies that only say where to stop. The crawl judges each page again.
    """

    chains: Sequence[Chain]
    reach: WebReach
    known_addresses: Container[str]  # The crawl has read these, or can ask whether they have changed.
    pages: int
    seconds: float


def fetch_along(walk: Walk) -> Batch:
    """Takes a page of each chain in turn. It renders them too, as a script may write the next link."""

    def fetched() -> Iterator[Item]:
        assert walk.job.open_crawler
        chains, deadline, size = deque(walk.chains), time.monotonic() + walk.seconds, 0
        with walk.job.open_crawler() as crawler, stages.rendering(walk) as render:
            for _ in range(walk.pages):
                chain = chains.popleft()
                request = Request(chain.at, link=walk.reach.spellings.link(chain.at), wanted=chain.wanted)
                [response] = crawler.fetch([request])
                item = stages.with_leads(render(stages.item_of(response)), walk.job, chain.template)
                chain.take(Visit.of(item), walk.reach)
                if chain.end is None and walk.reach.allows(chain.at) and chain.at not in walk.known_addresses:
                    chains.append(chain)
                yield item
                size += memory_of(item.page) if item.page else 0
                if not chains or time.monotonic() > deadline or size > limits.MAX_BATCH_BYTES:
                    return

    return Batch(walk.job, fetched(), known=walk.known, wants_links=walk.wants_links)
