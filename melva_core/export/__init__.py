"""Writes rows of the database as files for other tools."""
