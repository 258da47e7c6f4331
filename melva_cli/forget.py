"""`melva forget`: remove a site from the database."""

from argparse import ArgumentParser, Namespace

from melva_cli.options import add_project_options
from melva_cli.output import counted, say


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("site", metavar="SITE", help="its name, as `melva status` shows it")
    add_project_options(parser)


def main(args: Namespace) -> int:
    from melva_cli.project import config_from, database_from
    from melva_core.pipeline.forget import forget_site

    config = config_from(args)
    database = database_from(args, config)
    pages = forget_site(database, args.site)
    say(f"Removed {args.site} from {database}, with its {counted(pages, 'page')} and its history.")
    if config and args.site in config.sites:
        say(f"{config.file} still lists it, so the next run reads it afresh.")
    return 0
