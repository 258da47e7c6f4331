"""Reads what a page about one thing is about, with no examples."""
