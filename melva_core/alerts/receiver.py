"""Where an alert's messages go. Its URL is a secret, so no error repeats any part of it."""

import os
import re

from apprise import Apprise, NotifyFormat

from melva_core import limits
from melva_core.errors import MelvaError, UsageError


class Undelivered(MelvaError):
    """The service did not take a message."""


class Receiver:
    def __init__(self, variable: str) -> None:
        """`variable` is the environment variable that holds one Apprise URL, or several."""
        self._variable, self._services = variable, Apprise()
        if not (urls := os.environ.get(variable, "").strip()):
            raise UsageError(f"the environment variable {variable} is not set. It is to hold an Apprise URL")
        if not self._services.add(urls):
            raise UsageError(
                f"the environment variable {variable} holds no URL that Apprise knows, such as"
                " mailtos://user:password@example.org, ntfys://host/topic or jsons://host/path"
            )

    @property
    def room(self) -> int:
        """The characters that every one of its services takes in a message, its title included."""
        return int(min(service.body_maxlen or limits.ALERT_CHARS for service in self._services))

    def send(self, title: str, body: str) -> None:
        with self._services.notify(
            body, title, body_format=NotifyFormat.TEXT, timeout=limits.ALERT_SECONDS
        ) as result:
            if result:
                return
            # Apprise's own words may name the host, a user or a channel.
            statuses = re.findall(r"error=(\d{3})\b", " ".join(entry.message for entry in result.logs()))
            cause = (
                f"it answered with the status {statuses[-1]}"
                if statuses
                else "it cannot be reached, or refused"
            )
        raise Undelivered(f"the receiver in {self._variable} did not take the message: {cause}")
