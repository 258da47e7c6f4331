"""`melva init`: write a `melva.toml` to start from."""

from argparse import ArgumentParser, Namespace
from importlib.resources import files

from melva_cli.options import add_config_option
from melva_cli.output import say
from melva_core.errors import UsageError


def add_arguments(parser: ArgumentParser) -> None:
    add_config_option(parser)


def main(args: Namespace) -> int:
    from melva_core.config.model import DEFAULT_FILE

    file = args.config or DEFAULT_FILE
    try:
        with file.open("xb") as starter:
            starter.write(files("melva_core.config").joinpath("starter.toml").read_bytes())
    except FileExistsError as error:
        raise UsageError(f"{file} exists already, and is left as it is") from error
    except OSError as error:
        raise UsageError(f"{file}: cannot be written: {error.strerror}") from error
    say(f"Wrote {file}. List your sites in it. Next: `melva run` once, or `melva serve` on a schedule.")
    return 0
