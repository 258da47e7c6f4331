"""The links that a crawl follows."""

from urllib.parse import urlsplit

from melva_core.crawl.urls import page_url, site_of
from melva_core.document.links import page_links
from melva_core.document.page import Page
from melva_core.errors import PageError

_DOWNLOADS = (
    *(".pdf", ".doc", ".docx", ".xls", ".xlsx", ".ppt", ".pptx", ".csv", ".ics", ".rss"),
    *(".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".ico", ".mp3", ".mp4", ".webm"),
    *(".zip", ".gz", ".tgz", ".bz2", ".xz", ".7z", ".exe", ".dmg", ".css"),
)


def same_site_links(page: Page) -> list[str]:
    """The other pages of its site that a page links to, each once, in document order."""
    home = site_of(page.url)
    if home is None:
        return []
    try:
        urls = dict.fromkeys(page_url(link.url) for link in page_links(page.document))
    except PageError:
        return []  # Extraction meets the same error, and reports it.
    return [url for url in urls if url != page.url and site_of(url) == home and not is_download(url)]


def is_download(url: str) -> bool:
    return urlsplit(url).path.lower().endswith(_DOWNLOADS)
