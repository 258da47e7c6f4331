"""The extractors as the pipeline runs, stores, settles and rereads them."""

from melva_core.errors import Problem
from melva_core.extract.corrections import unused
from melva_core.extract.triples import model
from melva_core.pipeline.batch import Job
from melva_core.pipeline.extractors.base import Extractor
from melva_core.pipeline.extractors.items import ItemExtractor
from melva_core.pipeline.extractors.lists import ListExtractor
from melva_core.pipeline.extractors.tables import TableExtractor
from melva_core.pipeline.extractors.triples import TripleExtractor

# In the order in which they read a page. Each sees what the earlier ones have found.
EXTRACTORS: list[Extractor] = [TableExtractor(), ListExtractor(), ItemExtractor(), TripleExtractor()]


def extractors_of(job: Job) -> list[Extractor]:
    return [each for each in EXTRACTORS if each.runs_in(job)]


def versions_of(job: Job) -> dict[str, str]:
    """By the name of each extractor that the job runs, a text that changes whenever its rows could."""
    return {each.name: each.version(job) for each in extractors_of(job)}


def reader_version() -> str:
    """A text that changes whenever an upgrade could change any rows, whatever a site's settings are."""
    return " ".join([*versions_of(Job("", lists="stored")).values(), str(model.VERSION)])


def unused_corrections(job: Job) -> list[Problem]:
    """A notice for each correction that the settled job does not obey."""
    used = [name for each in extractors_of(job) for name in each.used_corrections(job)]
    return list(unused(job.site, job.settings.corrections, used))
