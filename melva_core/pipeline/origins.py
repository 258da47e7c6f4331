"""Keeps apart the list templates of saved pages that say they are from different hosts."""

from collections import Counter
from dataclasses import replace

from melva_core.extract.lists.stages import FoundList, host_of
from melva_core.pipeline.batch import Item, Job


class Origins:
    """A file has no host, so one site's template would make a listing of another site's like markup.

    A page that names no host in its canonical link goes with those that name the commonest one.
    """

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._usual = ""

    def add(self, item: Item) -> None:
        if host := _stated_host(item):
            self._counts[host] += 1
            self._usual = max(self._usual, host, key=self._counts.__getitem__)

    def labelled(self, item: Item) -> Item:
        """The item as it has its say in the templates, once all have been added."""
        host = self._other_host(item)
        return replace(item, lists=tuple(_of_host(each, host) for each in item.lists)) if host else item

    def job_for(self, item: Item, job: Job) -> Job:
        """The settled job, with those templates that apply to this page."""
        if not (host := self._other_host(item)):
            return job
        own = [replace(each, host="") for each in job.list_templates if each.host == host]
        return replace(job, list_templates=own)

    def _other_host(self, item: Item) -> str:
        host = _stated_host(item)
        return "" if host == self._usual else host


def _stated_host(item: Item) -> str:
    canonical = item.leads.canonical if item.leads and not host_of(item.url) else None
    return host_of(canonical or "").removeprefix("www.")


def _of_host(found: FoundList, host: str) -> FoundList:
    if not (signature := found.signature):
        return found
    return replace(found, signature=replace(signature, template=replace(signature.template, host=host)))
