"""`melva read`: print all that some pages hold, in this process and with no database."""

from argparse import ArgumentParser, Namespace

from melva_cli import options, tables
from melva_cli.output import Reporter, print_json
from melva_core.extract.records import list_record
from melva_core.sources.sites import group_sources


def add_arguments(parser: ArgumentParser) -> None:
    tables.add_arguments(parser)


def main(args: Namespace) -> int:
    options.use_one_thread()
    from melva_core.pipeline.batch import Job
    from melva_core.pipeline.read import site_pages, site_tables

    on_problem = Reporter()
    for site in group_sources(args.sources, args.site):
        settings = options.settings_from(args)
        job = Job(site.name, settings, reads_lists=True)
        for page in site_tables(site_pages(site, settings, on_problem), job):
            lists = [
                {"main": each.main, "caption": each.records.caption, "confidence": each.records.confidence}
                | {
                    "records": [
                        list_record((v.column, v.text, v.cell) for v in r.values) for r in each.records.rows
                    ]
                }
                for each in page.lists
            ]
            print_json({"source": page.url, "next_page": page.next_page, "item": None, "lists": lists})
            for problem in page.problems:
                if problem.failure:
                    on_problem(problem)
    return int(on_problem.failed)
