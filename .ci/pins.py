"""Write the versions that pip would choose today: pins.py FILE PIP_ARGUMENT..."""

import json
import re
import subprocess
import sys
from pathlib import Path

HEADER = "# The tested versions, for `pip install --constraint`. Written by `make pins`."


def resolve(arguments: list[str]) -> dict[str, str]:
    pip = [sys.executable, "-m", "pip", "install", "--dry-run", "--ignore-installed", "--quiet"]
    report = json.loads(subprocess.check_output([*pip, "--report", "-", *arguments]))
    packages = (item["metadata"] for item in report["install"] if not item["is_direct"])
    # Without its local part (2.13.0+cpu), a version stands for every build of that release.
    return {re.sub(r"[_.]", "-", p["name"].lower()): p["version"].partition("+")[0] for p in packages}


if __name__ == "__main__":
    pins = [f"{name}=={version}" for name, version in sorted(resolve(sys.argv[2:]).items())]
    Path(sys.argv[1]).write_text("\n".join([HEADER, *pins, ""]))
