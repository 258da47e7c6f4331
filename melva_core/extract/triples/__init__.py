"""From pages and a few seed examples to triples."""
