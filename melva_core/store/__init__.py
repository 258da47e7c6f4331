"""The DuckDB file: its schema, what lands in it, and how it is read."""
