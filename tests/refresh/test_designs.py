"""Two designs of one listing, from the crawl to its view."""

import pytest

from tests.refresh.shop import card, mugs, page

pytestmark = pytest.mark.slow


def tile(mug):
    return (
        f'<article class="tile"><p class="cost">From {mug.price}</p><a href="{mug.path}">'
        f'<img src="{mug.path}.jpg" alt=""><b class="what">{mug.name}</b></a></article>'
    )


def test_pages_that_only_their_links_show_to_be_one_listing_make_one_view(project, origin):
    stock = mugs(8)
    designs = [(card, "<ul>{}</ul>"), (tile, "<section>{}</section>")]

    def pages():
        first, second = (
            frame.format("".join(map(design, stock[4 * n : 4 * n + 4])))
            for n, (design, frame) in enumerate(designs)
        )
        return {
            "/mugs": page(f'{first}<a rel="next" href="/further-mugs">Next</a>'),
            "/further-mugs": page(second),
        }

    site = origin(pages())
    project.configure(kiln={"start": f"{site.url}/mugs", "sitemaps": False, "follow": "pages"})
    project.run()
    [(view,)] = project.rows("select view_name from data_views")
    rows = project.rows(f"select title, (100 * price)::int from data.{view}")
    assert sorted(rows) == sorted((mug.name, mug.pence) for mug in stock)
