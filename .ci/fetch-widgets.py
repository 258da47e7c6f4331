"""Unpacks the real widgets that the tests drive into build/widgets. It needs no Node.js.

The registry is that of `npm_config_registry`, or else npm's own.
"""

import base64
import hashlib
import io
import os
import tarfile
import tomllib
from pathlib import Path
from urllib.request import urlopen

ROOT = Path(__file__).parents[1]
REGISTRY = os.environ.get("npm_config_registry", "https://registry.npmjs.org").rstrip("/")  # noqa: SIM112

for name, pin in tomllib.loads((ROOT / "tests/widgets.toml").read_text()).items():
    folder = ROOT / "build/widgets" / f"{name}-{pin['version']}"
    if all((folder / Path(file).name).exists() for file in pin["files"]):
        continue
    with urlopen(f"{REGISTRY}/{name}/-/{folder.name}.tgz", timeout=120) as response:
        packed = response.read()
    if base64.b64encode(hashlib.sha512(packed).digest()).decode() != pin["sha512"]:
        raise SystemExit(f"{folder.name} is not the package that tests/widgets.toml pins")
    folder.mkdir(parents=True, exist_ok=True)
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        for file in pin["files"]:
            (folder / Path(file).name).write_bytes(archive.extractfile(f"package/{file}").read())
