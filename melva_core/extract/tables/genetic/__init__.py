"""Splits the cells of a table in two, by a genetic search for the features that split them best."""
