"""How a site refresh grows with the site, and what Prefect, Dask and DuckDB add to the bare core."""
