"""Triples for a site with no seeds, from its pages' items and the cards that link to them."""
