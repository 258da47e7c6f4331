import json
import re

import pytest

from melva_core.browser.subrequests import Reply, Subrequest
from melva_core.document.json_data import parse_json
from melva_core.feeds.requests import Answered, learn_requests

API = "https://shop.example/api"
# For each way of paging: the request for the records from some place on, and what else the answer says.
WAYS = {
    "number": (lambda at: (f"{API}?size=3&page={at // 3 + 1}", None), lambda at, total: {}),
    "number after a bare first": (lambda at: (API + f"?page={at // 3 + 1}" * bool(at), None), lambda *_: {}),
    "path": (lambda at: (f"{API}/page/{at // 3 + 1}", None), lambda at, total: {"count": total}),
    "offset": (lambda at: (API, f'{{"limit":3,"offset":{at}}}'), lambda at, total: {"total": total}),
    "cursor": (
        lambda at: (API + f"?after=k%3D{at}" * bool(at), None),
        lambda at, total: {"end": f"k={at + 3}", "more": at + 3 < total},
    ),
    "link": (
        lambda at: (f"{API}/x{at}x", None),
        lambda at, total: {"next": f"/api/x{at + 3}x" if at + 3 < total else None},
    ),
}


def request_at(way, at):
    url, body = WAYS[way][0](at)
    return Subrequest(url, "POST" if body else "GET", {}, body and body.encode())


def server(way, total):
    def fetch(request):
        [at] = (at for at in range(0, 60, 3) if request_at(way, at) == request)
        rows = [{"name": f"Mug {n}"} for n in range(total)][at : at + 3]
        return Reply(request.url, 200, {}, json.dumps({"rows": rows, **WAYS[way][1](at, total)}).encode())

    return fetch


def learnt(fetch, requests):
    replies = [(each, fetch(each)) for each in requests]
    return learn_requests([Answered(*each, parse_json(each[1].body)) for each in replies], ("rows",))


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("total", [2, 9, 14])
def test_two_requests_show_how_to_ask_for_all(way, total):
    requests = learnt(server(way, 5), [request_at(way, 0), request_at(way, 3)])
    assert [each["name"] for each in requests.read(server(way, total), 10)] == [
        f"Mug {n}" for n in range(total)
    ]


@pytest.mark.parametrize("way", WAYS)
def test_a_single_page_that_gains_a_second_is_not_taken_for_all(way):
    requests = learnt(server(way, 2), [request_at(way, 0)])
    assert len(requests.read(server(way, 1), 10)) == 1
    assert requests.read(server(way, 7), 10) is None


@pytest.mark.parametrize(
    "request_",
    [
        Subrequest(f"{API}?from=2027-01-02", "GET", {}, None),
        Subrequest(API, "GET", {"authorization": "Bearer abc"}, None),
        Subrequest(API, "POST", {}, b'{"query": "mutation { order }"}'),
        Subrequest(API, "POST", {}, b"basket=7"),
    ],
)
def test_a_request_that_may_not_be_repeated(request_):
    assert learnt(lambda each: Reply(each.url, 200, {}, b'{"rows": [{}]}'), [request_]) is None


def test_records_that_fall_short_of_their_count_are_not_believed():
    requests, whole = (
        learnt(server("offset", 5), [request_at("offset", n) for n in (0, 3)]),
        server("offset", 5),
    )

    def short(request):
        return (reply := whole(request))._replace(body=re.sub(rb'"total": 5', b'"total": 8', reply.body))

    assert requests.read(short, 10) is None
