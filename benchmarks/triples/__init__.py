"""Measures of triples learned from seeds."""
