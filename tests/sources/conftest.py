"""JSON, CSV and Excel as sources, from files and from servers on loopback."""

from tests.refresh.conftest import cluster, new_project, origin, project

__all__ = ["cluster", "new_project", "origin", "project"]
