"""Keeps a stand-in, such as a login or a maintenance notice, from replacing a stored page."""
