"""What pages, addresses and a browser's storage say of a session."""

import json

import pytest

from melva_core.browser.subrequests import StoredItem
from melva_core.crawl.http.credentials import storage_secrets
from melva_core.crawl.login_pages import asks_for_password, is_login_page, sign_out_links
from melva_core.document.page import Page

HOME = "https://portal.example/"
FORM = "<form><input name=u><input type=password></form>"


def document(html):
    return Page("portal", HOME, html.encode()).document


def test_a_link_signs_out_by_its_words_or_its_address():
    leaving = {
        "a": "Se déconnecter",
        "b": "<img alt=ログアウト>",
        "c": "Salir",
        "user/doLogout.do": "×",
        "?do=sign_out": "×",
    }
    staying = {
        "exit-polls": "Exit polls",
        "e": "Why nobody can log out of this bank",
        "blog-outline": "Catalog outlet",
    }
    links = "".join(f"<a href='/{href}'>{text}</a>" for href, text in (leaving | staying).items())
    assert sign_out_links(document(links)) == {HOME + href for href in leaving}


@pytest.mark.parametrize(
    ("html", "asks"),
    [
        (FORM, True),
        (f"{FORM}<a hidden href=/logout>Log out</a>", True),
        (f"<div hidden>{FORM}</div>", False),
        (f"{FORM}<a href=/logout>Log out</a>", False),
        ("<form><input type=password><input type=password></form>", False),
    ],
)
def test_only_a_login_form_in_sight_asks_for_the_password(html, asks):
    assert asks_for_password(document(html)) == asks


def test_the_login_page_is_known_with_more_parameters_but_not_if_it_serves_others():
    assert is_login_page(f"{HOME}i.php?p=in&next=x", f"{HOME}i.php?p=in", [f"{HOME}i.php?p=list"])
    assert not is_login_page(f"{HOME}i.php?p=2", f"{HOME}i.php?p=in", [])
    assert not is_login_page(f"{HOME}?page=2", HOME, [f"{HOME}list"])


def test_tokens_in_storage_are_secrets_and_the_data_beside_them_are_not():
    state = {"auth": json.dumps({"refreshToken": "hush9f2c81d7"}), "orders": [{"sku": "AB-12345-X9"}]}
    stored = {
        "jwt": "hush7a1c",
        "root": json.dumps(state),
        "last": "ORD-2026-042",
        "loginName": "Ada Lovelace",
    }
    items = [StoredItem(HOME, "localStorage", *each) for each in stored.items()]
    assert [each.value for each in storage_secrets(items)] == ["hush7a1c", "hush9f2c81d7"]
