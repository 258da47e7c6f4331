"""The Prefect server and the Dask cluster that a flow runs on. Importing this loads neither library."""
