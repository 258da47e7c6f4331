import gzip

from melva_core import limits


def sitemap(tag, *locations):
    entries = "".join(f"<{tag}><loc> {location} </loc></{tag}>" for location in locations)
    root = "urlset" if tag == "url" else "sitemapindex"
    return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'


def test_indexes_gzip_and_lists_of_the_same_site(serve, crawler):
    site, other = serve({}), serve({})
    children = [site.url + path for path in ("/index.xml", "/a.gz", "/b.txt", "/lost.xml", "/broken.xml")]
    site.pages |= {
        "/robots.txt": f"Sitemap: {site.url}/index.xml\nSitemap: {other.url}/map.xml",
        "/index.xml": sitemap("sitemap", *children, f"{other.url}/map.xml"),
        "/a.gz": gzip.compress(sitemap("url", f"{site.url}/a?x=1&amp;y=2", other.url).encode()),
        "/b.txt": f"{site.url}/b\n{site.url}/b.pdf\n",
        "/broken.xml": "<urlset><url>",
    }
    urls, problems = crawler(site.url).sitemap_urls([site.url])
    assert ([*urls], other.log) == ([f"{site.url}/a?x=1&y=2", f"{site.url}/b"], [])
    assert [(problem.url, problem.failure) for problem in problems] == [(url, False) for url in children[3:]]


def test_no_sitemap_is_no_problem(serve, crawler):
    site = serve({"/sitemap.xml": ["<!doctype html><p>Home", (404, {}, "")]})
    assert [crawler(site.url).sitemap_urls([site.url]) for _ in range(2)] == [({}, [])] * 2


def test_entities_are_not_expanded(serve, crawler):
    site = serve({"/sitemap.xml": '<!DOCTYPE urlset [<!ENTITY e "x">]>' + sitemap("url", "/a&e;", "/b")})
    assert crawler(site.url).sitemap_urls([site.url]) == ({f"{site.url}/b": None}, [])


def test_too_many_urls_are_cut_with_a_note(serve, crawler, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SITEMAP_URLS", 5)
    site = serve({"/sitemap.xml": sitemap("url", *(f"/{number}" for number in range(9)))})
    urls, [problem] = crawler(site.url).sitemap_urls([site.url])
    assert len(urls) == 5
    assert "more than 5 URLs" in problem.message


def test_feeds_are_sitemaps_and_other_xml_is_named(serve, crawler):
    site = serve(
        {
            "/robots.txt": "Sitemap: /rss\nSitemap: /atom\nSitemap: /stock",
            "/rss": "<rss><channel><link>/home</link><image><url>/logo</url></image>"
            "<item><link>/a</link></item></channel></rss>",
            "/atom": '<feed xmlns="http://www.w3.org/2005/Atom"><link href="/home"/>'
            '<entry><link rel="edit" href="/edit"/><link href="/b"/></entry></feed>',
            "/stock": "<stock><tea/></stock>",
        }
    )
    urls, [problem] = crawler(site.url).sitemap_urls([site.url])
    assert ([*urls], problem.url) == ([f"{site.url}/a", f"{site.url}/b"], f"{site.url}/stock")
    assert "neither a sitemap nor" in problem.message
