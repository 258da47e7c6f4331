"""Decides which cells of a table are labels."""
