"""A release, unpacked from this repository's history, to measure against."""

import compileall
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

RELEASE = "45e4a61"


@contextmanager
def release_environment(release: str = RELEASE) -> Iterator[dict[str, str]]:
    """The environment in which `python -m melva_cli`, and any import of Melva, runs the release."""
    with TemporaryDirectory(prefix="melva-release-") as folder:
        repository = Path(__file__).parents[1]
        archive = subprocess.check_output(["git", "archive", release], cwd=repository)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        compileall.compile_dir(folder, quiet=1)  # As installing does, or its first run would pay for it.
        for name in ("flows", "tasks", "deployments"):
            Path(folder, f"melva_{name}").symlink_to(name)
        # Without a safe path, the packages of the working directory would come first.
        yield os.environ | {"PYTHONPATH": folder, "PYTHONSAFEPATH": "1"}
