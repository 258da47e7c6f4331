from email.message import EmailMessage

from melva_core.sources.mhtml import is_mhtml, read_mhtml


def test_the_page_of_an_mhtml_file_is_decoded():
    message = EmailMessage()
    message.add_related("<p>Tromsø", subtype="html", charset="latin-1", cte="quoted-printable")
    assert is_mhtml(bytes(message))
    assert "Tromsø" in read_mhtml("site", "a.mht", bytes(message)).html
