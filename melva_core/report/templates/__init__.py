"""The markup and styles of the report."""
