from itertools import chain, count

from melva_core import limits
from melva_core.document.page import Page
from melva_core.pipeline.batch import Item, chunks


def test_batches_grow_to_the_limit_and_lose_no_page():
    pages = [Item.of(Page("s", str(number), b"x")) for number in range(2000)]
    made = list(chunks(pages, workers=2))
    assert [len(batch) for batch in made] == [32, 32, 384, 384, 640, 528]
    assert list(chain(*made)) == pages


def test_a_known_number_of_pages_ends_in_small_batches():
    pages = [Item.of(Page("s", str(number), b"x")) for number in range(1000)]
    made = list(chunks(pages, workers=2, count=1000))
    assert [len(batch) for batch in made] == [32, 32, 312, 312, 104, 104, 34, 34, 32, 4]


def test_large_pages_make_short_batches_and_are_read_only_as_needed():
    body = bytes(limits.MAX_BATCH_BYTES // 2)
    endless = (Item.of(Page("s", str(number), body)) for number in count())
    assert len(next(chunks(endless, workers=2))) == 2
    assert next(endless).url == "2"
