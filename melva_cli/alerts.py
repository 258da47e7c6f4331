"""`melva alerts`: what the alerts have yet to send, what they would have sent, or a sample."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from datetime import timedelta
from typing import TYPE_CHECKING

from melva_cli.options import add_project_options
from melva_cli.output import say
from melva_core.errors import MelvaError, UsageError

if TYPE_CHECKING:
    from melva_core.config.alerts import Alert

_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="ALERT", help="its name; by default every alert")
    add_project_options(parser)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--test", action="store_true", help="send a sample message to each receiver")
    choice.add_argument(
        "--since",
        type=_period,
        metavar="PERIOD",
        help="print what each would have sent, as for 12h, 7d or 2w",
    )


def main(args: Namespace) -> int:
    """Print the changes that each alert of melva.toml has yet to send. Only --test sends anything."""
    from melva_cli.project import database_from, required_config
    from melva_core.alerts.changes import changes_in
    from melva_core.alerts.checks import alerts_of, faults_of, watched_by
    from melva_core.alerts.messages import body_of, title_of
    from melva_core.pipeline.alerting import unsent_periods
    from melva_core.store.connection import reading_despite_lock
    from melva_core.store.package import utc_now
    from melva_core.validation import suggestion

    config = required_config(args)
    if not config.alerts:
        raise UsageError(
            f"{config.file} has no alert. Add one, as [alerts.NAME] with a view and a notify_env"
        )
    if unknown := [name for name in args.names if name not in config.alerts]:
        raise UsageError(
            f"{config.file} has no alert {unknown[0]!r}; {suggestion(unknown[0], config.alerts)}"
        )
    chosen = {name: config.alerts[name] for name in args.names or config.alerts}
    if args.test:
        return max([_send_sample(name, alert) for name, alert in chosen.items()])
    alerts = alerts_of(config)
    with reading_despite_lock(database_from(args, config), migrated=True) as connection:
        for n, (name, alert) in enumerate(chosen.items()):
            if args.since is None:
                period, _ = unsent_periods(connection, name, alerts.sites)
            else:
                period = f"changed_at >= TIMESTAMP '{utc_now() - args.since}'"
            with faults_of(name):
                changes = changes_in(connection, watched_by(connection, alerts, alert), period, alert.when)
            parts = title_of(name, alert.view, changes.total), body_of(changes, alert.when)
            print("\n" * bool(n) + "\n\n".join(filter(None, parts)))
    return 0


def _send_sample(name: str, alert: "Alert") -> int:
    from melva_core.alerts.checks import faults_of
    from melva_core.alerts.messages import sample_body
    from melva_core.alerts.receiver import Receiver

    with faults_of(name):
        receiver = Receiver(alert.notify_env)
    try:
        receiver.send(f"{name}: a test", sample_body(alert.view))
    except MelvaError as error:
        say(f"error: alerts.{name}: {error}")
        return 1
    say(f"Sent a sample of {name}.")
    return 0


def _period(text: str) -> timedelta:
    if not (match := re.fullmatch(r"(\d{1,4}) ?([mhdw])", text)):
        raise ArgumentTypeError(f"give a number and m, h, d or w, such as 7d, not {text!r}")
    return timedelta(**{_UNITS[match[2]]: int(match[1])})
