"""Lands deliveries in order. While the database is in use elsewhere, they wait in a folder beside it."""

from contextlib import suppress
from pathlib import Path

from melva_core.store.connection import Busy, writing
from melva_core.store.counts import Counts
from melva_core.store.delivery import Delivery
from melva_core.store.landing import land

# Long enough for a query or another run's landing to end; short enough not to stall the workers.
_FIRST_WAIT_SECONDS = 2.0


def outbox_of(database: Path) -> Path:
    return database.with_name(database.name + ".outbox")


def waiting_files(database: Path) -> list[Path]:
    return sorted(outbox_of(database).glob("*.zip"))


class Outbox:
    def __init__(self, database: Path) -> None:
        self._database = database
        self.obstacle: str | None = None  # What is in the way, while anything is.

    def send(self, delivery: Delivery) -> Counts:
        """What landed now for this delivery's run, beyond the counts that deliveries carry."""
        wait = 0.0 if self.obstacle else _FIRST_WAIT_SECONDS
        landed = self.drain(delivery.run, wait)
        if self.obstacle is None:
            try:
                with writing(self._database, wait) as connection:
                    return landed + land(connection, delivery)
            except Busy as error:
                self.obstacle = str(error)
        outbox_of(self._database).mkdir(exist_ok=True)
        delivery.save(outbox_of(self._database))
        return landed

    def drain(self, run: str, wait: float) -> Counts:
        """Lands what waits, from any run."""
        landed, self.obstacle = Counts(), None
        for path in waiting_files(self._database):
            try:
                with writing(self._database, wait) as connection, suppress(FileNotFoundError):
                    delivery = Delivery.load(path)  # Gone, if another run has just landed it.
                    counts = land(connection, delivery)
                    landed += counts if delivery.run == run else Counts()
            except Busy as error:
                self.obstacle = str(error)
                break
            path.unlink(missing_ok=True)
        return landed
