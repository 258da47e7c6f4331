import gc

import pytest

from melva_core import MelvaError, read_tables


@pytest.fixture(params=[(700, 10, 10), (0, 10, 10)])
def threshold(request):
    before = gc.get_threshold()
    gc.set_threshold(*request.param)
    yield gc.get_threshold()
    gc.set_threshold(*before)


def test_a_call_leaves_the_collector_as_it_was(threshold, tmp_path):
    assert read_tables(html="<table><tr><th>Tea<th>Price<tr><td>Assam<td>4<tr><td>Sencha<td>6</table>")
    with pytest.raises(MelvaError):
        read_tables(tmp_path / "missing.html")
    assert gc.get_threshold() == threshold
