"""Induces a site's first patterns from its seeds."""
