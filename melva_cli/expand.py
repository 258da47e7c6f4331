"""`melva expand`: learn patterns from seeds and the stored pages."""

from argparse import ArgumentParser, Namespace

from melva_cli import options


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


def main(args: Namespace) -> int:
    """Learn patterns from seeds, and land the triples of the stored pages. With no --seeds, it uses those of
    melva.toml, or else the stored ones.
    """
    options.use_one_thread()
    from melva_cli import project
    from melva_cli.orchestration import execute
    from melva_core.pipeline.expand import Expansion
    from melva_core.pipeline.topics import asked_topics, scope_of

    config = project.config_from(args)
    database = project.database_from(args, config)
    topics = asked_topics(config, database, args.site, options.overrides_from(args))
    for topic in topics:
        scope_of(database, topic.request, topic.sites)  # A wrong call need not wait for Prefect to start.
    return execute(Expansion(database, topics), args, config)
