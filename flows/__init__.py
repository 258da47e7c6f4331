"""The two Prefect flows. `runtime` starts the services that they run on."""
