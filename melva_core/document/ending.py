"""How a page's markup ends, which shows when a later copy of it is cut short."""

from enum import IntEnum


class Ending(IntEnum):
    """How plainly the markup shows that all of it has come."""

    IN_TABLE = 0
    OPEN = 1
    CLOSED = 2


def ending_of(body: bytes) -> Ending:
    markup = body.lower()
    if b"</html" in markup or b"</body" in markup:
        return Ending.CLOSED
    return Ending.IN_TABLE if markup.rfind(b"<table") > markup.rfind(b"</table") else Ending.OPEN
