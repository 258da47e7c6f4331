"""The pattern language: where on a page a value stands."""
