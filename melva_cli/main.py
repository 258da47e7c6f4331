"""The `melva` command: picks a subcommand, and turns its outcome into an exit status."""

import io
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from importlib import import_module

from melva_cli.output import say
from melva_core.errors import MelvaError, UsageError

# Each is a module of this package with `register(subparsers)` and `main(args) -> int`.
COMMANDS = (
    "tables",
    "triples",
    "init",
    "run",
    "expand",
    "serve",
    "status",
    "sql",
    "report",
    "export",
    "forget",
)


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        args = _parse(sys.argv[1:] if argv is None else argv)
        status: int = import_module(f"melva_cli.{args.command}").main(args)
        sys.stdout.flush()
    except MelvaError as error:
        say(f"melva: {error}")
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        return 130  # 128 and the signal's number, as in a shell.
    except BrokenPipeError:
        # The reader has left, as `head` does. Python flushes once more at exit, which must not fail.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return status


def _parse(argv: Sequence[str]) -> Namespace:
    parser = ArgumentParser(
        prog="melva", description="Turn web pages into records and triples, with no selectors to write."
    )
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    if argv and (name := argv[0]) in COMMANDS:
        import_module(f"melva_cli.{name}").register(subparsers)
        command = subparsers.choices[name]
        command.allow_abbrev = False  # A later option with the same start would break a script.
        return command.parse_intermixed_args(argv[1:], Namespace(command=name))

    from importlib.metadata import version

    parser.add_argument("--version", action="version", version=f"melva {version('melva')}")
    for name in COMMANDS:
        import_module(f"melva_cli.{name}").register(subparsers)
    return parser.parse_args(argv)
