"""The process of a local Dask cluster. Its scheduler stays clear of the flow's reading and writing."""

import threading

from melva_flows.runtime.service import follow_parent

ADDRESS_FILE = "address"


def main() -> None:
    folder, workers = follow_parent()

    import dask.config
    from distributed import LocalCluster

    dask.config.set(
        {
            # Dask cannot see the size of a result inside a Prefect state, and would move it between tasks.
            "distributed.scheduler.work-stealing": False,
            "distributed.worker.profile.enabled": False,
            # They only feed the dashboard, and would wake each process 50 times a second.
            "distributed.admin.tick.interval": "1s",
            "distributed.admin.system-monitor.interval": "10s",
        }
    )
    cluster = LocalCluster(  # type: ignore[no-untyped-call]
        n_workers=0,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        memory_limit=0,  # The flow bounds the batches in flight; a paused worker would only stall it.
        local_directory=str(folder),
        preload=["melva_flows.runtime.dask_worker"],
    )
    cluster.scale(workers)  # type: ignore[no-untyped-call]
    import melva_tasks.executor  # noqa: F401  # The scheduler unpickles tasks. The workers start meanwhile.

    cluster.wait_for_workers(workers)
    draft = folder / "draft"
    draft.write_text(cluster.scheduler_address)
    draft.replace(folder / ADDRESS_FILE)
    threading.Event().wait()


if __name__ == "__main__":
    main()
