"""`melva expand`: learn patterns from seeds and the stored pages."""

from argparse import ArgumentParser, Namespace

from melva_cli import options
from melva_core.errors import UsageError


def add_arguments(parser: ArgumentParser) -> None:
    options.add_project_options(parser)
    parser.add_argument(
        "--site",
        metavar="NAME",
        nargs="+",
        action="extend",
        default=[],
        help="expand only these stored sites",
    )
    options.add_learning_options(parser)
    options.add_method_option(parser)
    options.add_engine_options(parser)
    add = parser.add_argument_group("what has been taught").add_argument
    add("--taught", action="store_true", help="only print the seeds and options that commands have taught")
    add(
        "--withdraw",
        metavar="NAME",
        nargs="+",
        action="extend",
        default=[],
        help="take back a taught relation, seeds file or option; `all` for everything",
    )
    options.add_format_option(parser)
    parser.add_argument(
        "--accept-loss", action="store_true", help="believe a loss of values that a run has refused"
    )


def main(args: Namespace) -> int:
    """Learn patterns from seeds, and land the triples of the stored pages. Seeds and options join those of
    melva.toml and of earlier calls, and last until they are withdrawn.
    """
    options.use_one_thread()
    from melva_cli import project
    from melva_cli.orchestration import execute
    from melva_cli.output import print_rows
    from melva_core.config.topics import Overrides
    from melva_core.pipeline.expand import asked_expansion
    from melva_core.pipeline.teaching import TAUGHT_COLUMNS, taught_rows
    from melva_core.pipeline.topics import stored_topics

    config, overrides = project.config_from(args), options.overrides_from(args)
    database = project.database_from(args, config)
    if not args.taught:
        work = asked_expansion(config, database, args.site, overrides, args.withdraw, args.accept_loss)
        return execute(work, args, config)
    if overrides != Overrides() or args.withdraw or args.accept_loss:
        raise UsageError("--taught only prints, so it takes no seeds, options or --withdraw")
    topics = stored_topics(config, database, args.site, overrides)
    print_rows(TAUGHT_COLUMNS, taught_rows(database, topics), args.format)
    return 0
