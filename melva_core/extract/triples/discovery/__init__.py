"""Relations that no seed asked for, named by their labels."""

from melva_core.extract.triples.discovery.sites import discover

__all__ = ["discover"]
