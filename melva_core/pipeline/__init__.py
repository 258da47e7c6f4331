"""The order of the work. An executor runs its steps: in this process, or as Prefect tasks on Dask."""
