"""The `melva` command: picks a subcommand, and turns its outcome into an exit status."""

import atexit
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

# Each is a module here, with `add_arguments(parser)` and `main(args)`, whose docstring `--help` shows.
COMMANDS = {
    "read": "print all that some pages hold: their item, lists, tables and next page",
    "tables": "print the tables of some pages, with no crawl and no database",
    "triples": "learn from a few examples and print the triples of some pages, with no database",
    "init": "write a commented melva.toml to start from",
    "run": "read pages into a DuckDB database",
    "expand": "learn patterns from seeds, and land the triples of the stored pages",
    "serve": "refresh the sites of melva.toml on their schedules",
    "status": "show each site's last run, counts, staleness, views and problems",
    "alerts": "print what the alerts would send, or send a sample",
    "contract": "print the typed views as contracts, to paste into melva.toml",
    "sql": "query the database",
    "report": "write an HTML report of tables, relations, changes and problems",
    "export": "write a view or query as Parquet, CSV, JSON Lines or N-Triples",
    "forget": "remove a site from the database, with its pages, rows, history and patterns",
}
_log = logging.getLogger("melva_core")


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # A large table is millions of live objects, which the cycle collector would scan again and again.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)  # At exit, it would search all that is loaded for cycles, several times.
    try:
        try:
            return _run(sys.argv[1:] if argv is None else argv)
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        return 130  # 128 and the signal's number, as in a shell.
    except OSError as error:
        _drop_unwritable_output()
        if isinstance(error, BrokenPipeError):
            return 141  # The reader has left, as `head` does.
        _log.info("the command failed", exc_info=True)
        cause = error.strerror.lower() if error.strerror else error
        say(f"melva: {error.filename}: {cause}" if error.filename else f"melva: {cause}")
        return 1


def _run(argv: Sequence[str]) -> int:
    try:
        args = _parse(argv)
        _show_log(args.verbose)
        status: int = import_module(f"melva_cli.{args.command}").main(args)
    except MelvaError as error:
        _log.info("the command failed", exc_info=True)
        say(f"melva: {error}")
        return 2 if isinstance(error, UsageError) else 1
    return status


def _drop_unwritable_output() -> None:
    """Python flushes both streams once more at exit, which must not fail."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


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
    if argv and (name := argv[0]) in COMMANDS:
        module, summary = import_module(f"melva_cli.{name}"), COMMANDS[name]
        about = module.main.__doc__ or f"{summary[0].upper()}{summary[1:]}."
        # With abbreviations, a later option with the same start would break a script.
        command = ArgumentParser(f"melva {name}", description=about, allow_abbrev=False)
        module.add_arguments(command)
        command.add_argument("--verbose", action="store_true", help="show the log, with tracebacks")
        return command.parse_intermixed_args(argv[1:], Namespace(command=name))

    from importlib.metadata import version

    about = "Turn web pages into records and triples, with no selectors to write."
    parser = ArgumentParser("melva", description=about)
    parser.add_argument("--version", action="version", version=f"melva {version('melva')}")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        subparsers.add_parser(name, help=summary)
    return parser.parse_args(argv)
