"""What each local worker does as it starts. Dask calls `dask_setup`."""

import gc

import melva_tasks.executor  # noqa: F401  # Imported now, while the Prefect server is still starting.


def dask_setup(_worker: object) -> None:
    # A batch keeps many small objects alive, which the collector would otherwise scan again and again.
    gc.freeze()
    gc.set_threshold(50_000)
