"""Whether a page's own data say that it shows too few records."""

import json

import pytest
from lxml import etree

from melva_core.browser.answers import shortfall_of
from melva_core.browser.subrequests import Exchange, Reply, Subrequest

BOATS = [{"id": n, "name": f"Boat {n}"} for n in range(20)]
URL = "https://harbour.example/api"


@pytest.mark.parametrize(
    ("data", "headers", "shown", "expected"),
    [
        ({"total": 90, "rows": BOATS}, {}, BOATS, (20, 90)),
        (BOATS, {"x-total-count": "90"}, BOATS, (20, 90)),
        ({"has_more": True, "rows": BOATS}, {}, BOATS, (20, None)),
        ({"last_page": 3, "rows": BOATS}, {}, BOATS, (20, None)),
        (BOATS, {}, BOATS[:10], (10, 20)),
        ({"total": 20, "cursor": "c20", "rows": BOATS}, {}, BOATS, None),
        (BOATS, {}, BOATS[::2], None),
        ({"total": 90, "rows": BOATS}, {}, BOATS[:3], None),
    ],
)
def test_a_shortfall_is_what_the_data_state_beyond_the_records_shown(data, headers, shown, expected):
    root = etree.fromstring("<ul>{}</ul>".format("".join(f"<li>{each['name']}</li>" for each in shown)))
    exchange = Exchange(Subrequest(URL, "GET", {}, None), Reply(URL, 200, headers, json.dumps(data).encode()))
    assert shortfall_of(root, [exchange]) == expected
