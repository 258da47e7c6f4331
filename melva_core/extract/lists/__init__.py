"""Finds the repeated cards of a page, and reads them as records."""
