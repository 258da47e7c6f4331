"""Reads one card into pieces."""
