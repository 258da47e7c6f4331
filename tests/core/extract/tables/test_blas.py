import gc
import os

from threadpoolctl import threadpool_info, threadpool_limits

from melva_core import read_tables
from melva_core.extract.tables.classifiers import Classifiers

HTML = "<table><tr><th>Tea<th>Price<tr><td>Sencha<td>9.80<tr><td>Keemun<td>7.10</table>"


def blas_threads():
    return [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]


def settings():
    return gc.isenabled(), gc.get_threshold(), gc.get_freeze_count(), dict(os.environ), blas_threads()


def test_a_call_classifies_on_one_thread_and_leaves_the_callers_settings(monkeypatch):
    during, classify = [], Classifiers.label_log_odds

    def spy(self, cells):
        during.extend(blas_threads())
        return classify(self, cells)

    monkeypatch.setattr(Classifiers, "label_log_odds", spy)
    with threadpool_limits(2, "blas"):
        before = settings()
        read_tables(html=HTML)
        assert settings() == before
    assert set(before[-1]) == {2}
    assert 1 in during  # A library that was loaded after NumPy's, such as SciPy's, may be left alone.
