"""Infers the type of a column of texts, and writes the SQL that converts it."""
