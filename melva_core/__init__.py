"""Tables and triples from web pages."""
