"""The README's examples run as written, and print what it shows."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", README, re.S | re.M)


@pytest.mark.slow
def test_the_commands_print_what_is_shown(melva_command, tmp_path):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    environment = {name: value for name, value in os.environ.items() if name != "PREFECT_API_URL"}
    environment["PATH"] = f"{Path(melva_command).parent}{os.pathsep}{environment['PATH']}"
    examples = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks("console")), re.M)
    assert len(examples) == README.count("\n$ ") > 0
    for command, shown in examples:
        done = subprocess.run(
            ["sh", "-c", command], cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8"
        )
        assert (done.returncode, done.stdout) == (0, shown), f"{command}\n{done.stderr}"


def test_the_python_example_gives_what_its_comments_say(monkeypatch):
    monkeypatch.chdir(ROOT)
    (example,) = blocks("python")
    exec(example, names := {})
    claims = re.findall(r"^(.+)  # (.+)$", example, re.M)
    assert claims
    assert [repr(eval(code, names)) for code, _ in claims] == [shown for _, shown in claims]


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=os.path.basename)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall("^#+ (.+)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_every_page_of_the_manual_is_listed():
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in README] == []
