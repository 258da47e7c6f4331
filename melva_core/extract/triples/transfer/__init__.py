"""Finds known relations on pages and sites that have no seeds."""
