"""Fetching pages over HTTP, and finding the next ones."""
