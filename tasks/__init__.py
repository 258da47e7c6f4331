"""One thin Prefect task for each stage, over a batch."""
