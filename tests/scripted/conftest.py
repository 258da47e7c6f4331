"""Sites whose rows a script shows, refreshed in real Chromium."""

from tests.refresh.conftest import new_project, origin, project

__all__ = ["new_project", "origin", "project"]
