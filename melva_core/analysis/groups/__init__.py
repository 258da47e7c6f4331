"""Finds the groups of repeated cards on a page, and the main one among them."""
