"""Pages over HTTPS, from a server whose certificate is signed by an authority of the test's own."""

import ssl

import pytest
import trustme

from melva_core.crawl.http import transport
from melva_core.crawl.request import Request


@pytest.fixture
def secure_site(serve, monkeypatch, tmp_path):
    """Serves a page under a certificate for some name, by an authority that is trusted or not."""

    def start(name, is_trusted):
        authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert(name).configure_cert(context)
        (authority if is_trusted else trustme.CA()).cert_pem.write_to_path(tmp_path / "trusted.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "trusted.pem"))
        monkeypatch.setattr(transport, "_tls", transport._tls.__wrapped__)  # Which would keep the first.
        return serve({"/": "<p>Tea"}, context)

    return start


def test_a_page_comes_under_a_certificate_for_its_host(secure_site, crawler):
    site = secure_site("127.0.0.1", is_trusted=True)
    [response] = crawler(site.url).fetch([Request(site.url)])
    assert (site.url[:6], response.page.body) == ("https:", b"<p>Tea")


@pytest.mark.parametrize(("name", "is_trusted"), [("127.0.0.1", False), ("other.test", True)])
def test_nothing_is_sent_under_any_other_certificate(secure_site, crawler, name, is_trusted):
    site = secure_site(name, is_trusted)
    [response] = crawler(site.url).fetch([Request(site.url)])
    assert "CERTIFICATE_VERIFY_FAILED" in response.problem.message
    assert (response.kind, site.log) == ("failed", [])
