"""The named Prefect tasks, and the executor that submits them to Dask."""
