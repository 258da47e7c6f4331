"""A list that moves to a temporary file."""

from melva_core.pipeline.spool import Spool

HUGE = 2**30


def test_it_keeps_the_order_however_often_it_is_read():
    with Spool[int]() as spool:
        for number, size in enumerate((1, HUGE, 1, HUGE, 1)):
            spool.add(number, size)
        assert list(spool) == list(spool) == [0, 1, 2, 3, 4]


def test_only_the_last_large_value_stays_in_memory():
    first, last = ["first"], ["last"]
    with Spool[list[str]]() as spool:
        spool.add(first, HUGE)
        spool.add(last, HUGE)
        copy, same = spool
    assert copy == first
    assert copy is not first
    assert same is last
