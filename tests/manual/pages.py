"""Reads the examples of a page of the manual, and runs them."""

import ast
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def blocks(page):
    """The language and the text of each fenced block."""
    return re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.S | re.M)


def user_environment():
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
    return environment | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"}


def check_console(block, folder):
    """Each line after a `$` succeeds, and prints the lines below it."""
    assert block.startswith("$ ")
    for example in f"\n{block}".split("\n$ ")[1:]:
        command, _, shown = example.partition("\n")
        done = subprocess.run(
            ["sh", "-c", command], cwd=folder, env=user_environment(), capture_output=True, encoding="utf-8"
        )
        assert (done.returncode, done.stdout.strip()) == (0, shown.strip()), (
            f"{command}\n{done.stdout}{done.stderr}"
        )


def check_python(block):
    """Each expression has the value that its comment shows."""
    names, lines, checked = {"__name__": "example"}, block.splitlines(), 0
    for statement in ast.parse(block).body:
        if isinstance(statement, ast.Expr):
            shown = lines[statement.end_lineno - 1].rpartition("  # ")[2]
            assert repr(eval(ast.unparse(statement), names)) == shown
            checked += 1
        else:
            exec(ast.unparse(statement), names)
    assert checked
