"""The address that all pages of one listing have in common."""

from urllib.parse import urlsplit

from melva_core.pagination.addresses import Move, step


def listing_address(url: str) -> str:
    """A page's address without the parameter or the last steps of its path that name a page of a listing."""
    parts = urlsplit(url)
    steps, query = parts.path.rstrip("/").split("/"), sorted(filter(None, parts.query.split("&")))

    def address(steps: list[str], query: list[str]) -> str:
        return parts._replace(path="/".join(steps), query="&".join(query), fragment="").geturl()

    shorter = [address(steps, [each for each in query if each != dropped]) for dropped in query]
    shorter += [address(steps[:-count], query) for count in (2, 1) if len(steps) > count]
    moves = ((each, step(each, url)) for each in shorter)
    firsts = (each for each, move in moves if move.move is Move.PAGES and move.is_same_listing)
    return next(firsts, address(steps, query))
