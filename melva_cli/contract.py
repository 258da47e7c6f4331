"""`melva contract`: print the typed views as contracts."""

from argparse import ArgumentParser, Namespace

from melva_cli.options import add_project_options


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("views", nargs="*", metavar="VIEW", help="its name; by default every view with rows")
    add_project_options(parser)


def main(args: Namespace) -> int:
    """Print the typed views as they are today, as contracts to paste into melva.toml and edit."""
    from melva_cli.project import config_from, database_from
    from melva_core.config.drafts import draft_contracts

    names = [name.removeprefix("data.") for name in args.views]
    for line in draft_contracts(database_from(args, config_from(args)), names):
        print(line)
    return 0
