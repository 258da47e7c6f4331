"""Finding Chromium."""

import os
import shutil
from pathlib import Path

from melva_core.errors import UsageError

HOW_TO_INSTALL = "install it with `python -m playwright install chromium`, or set MELVA_CHROMIUM to its path"
_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge")


def installed_chromium(setting: str | None) -> str | None:
    """The browser that the setting, the environment or PATH names. None leaves Playwright's own."""
    for origin, named in (
        ("the setting `chromium`", setting),
        ("MELVA_CHROMIUM", os.getenv("MELVA_CHROMIUM")),
    ):
        if named:
            if found := shutil.which(Path(named).expanduser()):
                return found
            raise UsageError(f"{origin} names {named}, which is not a program; {HOW_TO_INSTALL}")
    return next(filter(None, map(shutil.which, _NAMES)), None)
