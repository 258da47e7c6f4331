"""Where a command works: its options first, then `melva.toml`, then the defaults."""

import shlex
from argparse import Namespace
from pathlib import Path

from melva_core.config.model import DEFAULT_DATABASE, DEFAULT_FILE, Config, load_config


def config_from(args: Namespace) -> Config | None:
    return required_config(args) if args.config or DEFAULT_FILE.exists() else None


def required_config(args: Namespace) -> Config:
    return load_config(args.config or DEFAULT_FILE)


def database_from(args: Namespace, config: Config | None) -> Path:
    given: Path | None = args.db
    return given or (config.path(config.database) if config else Path(DEFAULT_DATABASE))


def cluster_from(args: Namespace, config: Config | None) -> tuple[str | None, int | None]:
    """The scheduler to use, or the number of workers to start."""
    if config is None or args.scheduler or args.workers:
        return args.scheduler, args.workers
    return config.scheduler, config.workers


def command_line(name: str, args: Namespace) -> str:
    """Another command, on the same configuration and database."""
    given = {"--config": args.config, "--db": args.db}
    options = (f"{option} {shlex.quote(str(value))}" for option, value in given.items() if value)
    return " ".join(["melva", name, *options])
