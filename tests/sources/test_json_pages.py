"""The next page of a JSON answer."""

import json

import pytest

from melva_core.document.json_answer import read_answer
from melva_core.pagination.json_pages import paging_of

BASE = "https://a.example/boats"


def paging(query, around, headers=None):
    text = json.dumps({"data": [{"id": "a"}, {"id": "b"}], **around})
    return paging_of(read_answer(text, BASE + query), BASE + query, headers, None)


@pytest.mark.parametrize(
    ("query", "around", "headers", "following"),
    [
        ("", {"next": "/boats?p=2"}, None, "?p=2"),
        ("", {"_links": {"next": {"href": "?p=2"}}}, None, "?p=2"),
        ("", {"links": [{"rel": "next", "href": f"{BASE}?p=2"}]}, None, "?p=2"),
        ("", {"@odata.nextLink": f"{BASE}?$skip=2"}, None, "?$skip=2"),
        ("?page=1", {"next": None}, None, None),
        ("?q=a+b", {"meta": {"next_cursor": "x/y="}}, None, "?q=a+b&cursor=x%2Fy%3D"),
        ("?token=key", {"nextPageToken": "t"}, None, "?token=key&pageToken=t"),
        ("?after=", {"next_cursor": "t"}, None, "?after=t"),
        ("", {"pageInfo": {"endCursor": "t", "hasNextPage": True}}, None, "?after=t"),
        ("", {"pageInfo": {"endCursor": "t", "hasNextPage": False}}, None, None),
        ("?limit=2", {"has_more": True}, None, "?limit=2&starting_after=b"),
        ("", {}, "x-next-cursor: t", "?cursor=t"),
        ("", {}, "x-next-page: 2", "?page=2"),
        ("", {"next_offset": 2}, None, "?offset=2"),
        ("", {"skip": 0, "limit": 2, "total": 5}, None, "?skip=2"),
        ("?offset=2&limit=9", {"total": 5}, None, "?offset=4&limit=9"),
        ("?offset=2", {"total": 4}, None, None),
        ("?limit=2", {}, "x-total-count: 5", "?limit=2&offset=2"),
        ("", {"current_page": 1, "last_page": 3}, None, "?page=2"),
        ("", {"number": 0, "totalPages": 3, "last": False}, None, "?page=1"),
        ("?page=3", {}, "x-wp-totalpages: 3", None),
        ("?page%5Bnumber%5D=1", {}, None, "?page%5Bnumber%5D=2"),
        ("/page/2", {}, None, "/page/3"),
        ("?page=2", {}, 'link: <?page=1>; rel="prev"', None),
        ("?from=2020", {}, None, None),
        ("", {}, None, None),
        ("", {"total": 2}, None, None),
    ],
)
def test_the_next_page(query, around, headers, following):
    assert paging(query, around, headers).next_page == (following and BASE + following)


def test_a_count_of_the_page_alone_is_not_that_of_the_listing():
    assert paging("?page=1", {"count": 2}).counts == ()
    assert [each.number for each in paging("", {"recordsTotal": 9, "recordsFiltered": 5}).counts] == [5]
