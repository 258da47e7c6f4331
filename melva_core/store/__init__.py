"""The DuckDB file: its schema, its one writer, and the queries that read it."""
