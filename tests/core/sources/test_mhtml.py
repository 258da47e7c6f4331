from email.message import EmailMessage

import pytest

from melva_core.document.content import read_content
from melva_core.sources.mhtml import is_mhtml, read_mhtml


def test_the_page_of_an_mhtml_file_is_decoded():
    message = EmailMessage()
    message.add_related("<p>Tromsø", subtype="html", charset="latin-1", cte="quoted-printable")
    assert is_mhtml(bytes(message))
    assert "Tromsø" in read_mhtml("site", "a.mht", bytes(message)).html


@pytest.mark.parametrize(
    ("href", "header"),
    [
        ("cid:look@saved", "Content-ID: <look@saved>"),
        ("cid:look@saved", "Content-Location: cid:look@saved"),
        ("https://a.test/look.css", "Content-Location: https://a.test/look.css"),
        ("../look.css?v=2", "Content-Location: https://a.test/look.css?v=2"),
    ],
)
def test_saved_style_sheets_apply(href, header):
    message = EmailMessage()
    html = f"<link rel=stylesheet href='{href}'><p><i>0</i>7"
    message.add_related(html, subtype="html", headers=["Content-Location: https://a.test/fleet/"])
    message.add_related("i{display:none}", subtype="css", headers=[header])
    document = read_mhtml("site", "a.mht", bytes(message)).document
    assert read_content(document, document.root).text == "7"
