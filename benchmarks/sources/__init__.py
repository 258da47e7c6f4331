"""The cost of JSON as a source."""
