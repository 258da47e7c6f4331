"""The `melva` command: picks a subcommand, and turns its outcome into an exit status."""

import gc
import io
import logging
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
_log = logging.getLogger("melva_core")


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # A large table is millions of live objects, which the cycle collector would scan again and again.
    gc.set_threshold(50_000)
    try:
        args = _parse(sys.argv[1:] if argv is None else argv)
        _show_log(args.verbose)
        status: int = import_module(f"melva_cli.{args.command}").main(args)
        sys.stdout.flush()
    except MelvaError as error:
        _log.info("the command failed", exc_info=True)
        say(f"melva: {error}")
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        return 130  # 128 and the signal's number, as in a shell.
    except BrokenPipeError:
        # The reader has left, as `head` does. Python flushes once more at exit, which must not fail.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return status


class _LogHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(self.format(record))  # A page's text may be in it.


def _show_log(verbose: bool) -> None:
    handler = _LogHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(name)s: %(message)s", "%H:%M:%S"))
    _log.handlers = [handler]
    _log.propagate = False  # Prefect gives the root logger a handler of its own.
    _log.setLevel(logging.DEBUG if verbose else logging.WARNING)


def _parse(argv: Sequence[str]) -> Namespace:
    parser = ArgumentParser(
        prog="melva", description="Turn web pages into records and triples, with no selectors to write."
    )
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    if argv and (name := argv[0]) in COMMANDS:
        import_module(f"melva_cli.{name}").register(subparsers)
        command = subparsers.choices[name]
        command.allow_abbrev = False  # A later option with the same start would break a script.
        command.add_argument("--verbose", action="store_true", help="show the log, with tracebacks")
        return command.parse_intermixed_args(argv[1:], Namespace(command=name))

    from importlib.metadata import version

    parser.add_argument("--version", action="version", version=f"melva {version('melva')}")
    for name in COMMANDS:
        import_module(f"melva_cli.{name}").register(subparsers)
    return parser.parse_args(argv)
