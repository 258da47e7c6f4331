"""Login forms whose markup says little of what they are."""

import json

import pytest

from tests.refresh.origin import answer
from tests.scripted.portal import PASSWORD, Portal, fields, html
from tests.scripted.test_forms import orders_in
from tests.scripted.test_login import ALL, failures, serve

__all__ = ["serve"]
pytestmark = pytest.mark.slow

SEARCH = "<header><form action=/other><input name=q placeholder=Suche><button>Los</button></form></header>"
LETTER = "<form action=/other method=post>Newsletter <input type=email name=m><button>Weiter</button></form>"
SEND = """<script>async function send() {
  const reply = await fetch('/session', {method: 'POST', body: JSON.stringify({a: a.value, b: b.value})});
  if (reply.ok) location.assign('/orders') }</script>"""
POST = "<form method=post action=/session>"
FORMS = {
    "two pages": f"""{SEARCH}<form method=post action=/second><input name=a placeholder=Kundennummer>
        <button>Weiter</button></form>{LETTER}""",
    "two screens": f"""<div id=one><input id=a aria-label=Identifiant>
        <div role=button onclick='one.hidden = true; setTimeout(() => two.hidden = false, 99)'>Continuer</div>
        </div><div id=two hidden><input id=b type=password><button onclick='b.type = "text"'>Afficher</button>
        <button>Retour</button><button onclick=send()>Valider</button></div>{SEND}""",
    "a button for another purpose": f"""{POST}<input name=a><input name=b type=password>
        <button formaction=/other>Passwort vergessen?</button><button>Los</button></form>""",
    "read-only until focused": f"""{POST}<input name=a readonly onfocus='this.readOnly = false'>
        <input name=b type=password readonly onfocus='this.readOnly = false'><button>OK</button></form>""",
    "a plain element to press": f"""<input id=a><input id=b type=password><span onclick=send()>ログイン</span>
        <footer><button>Cookie settings</button></footer>{SEND}""",
    "in a dialog": f"""{LETTER}<button onclick=d.showModal()>Sign in</button><dialog id=d>{POST}
        <input name=a><input name=b type=password><button>OK</button></form></dialog>""",
}


class Plain(Portal):
    def __init__(self, markup):
        super().__init__("401", lasts=3)
        self.markup = markup

    def pages(self):
        return super().pages() | {"/second": self.second}

    def form(self, handler):
        html(handler, self.markup)

    def second(self, handler):
        user = f"<input type=hidden name=a value={fields(handler)['a']}>"
        html(handler, f"{POST}{user}<input type=password name=b><button>Weiter</button></form>")

    def check(self, handler):
        sent = json.loads(handler.body) if handler.body.startswith(b"{") else fields(handler)
        self.tries.append(sent["b"])
        if sent != {"a": "ada", "b": PASSWORD}:
            return handler.serve(answer(403))
        return html(handler, "<p>Hello", **{"Set-Cookie": f"sid={self.open()}"})


@pytest.mark.parametrize("kind", FORMS)
def test_it_signs_in_twice_and_sends_no_other_form(project, serve, kind):
    site = serve(portal := Plain(FORMS[kind]))
    project.run()
    assert (orders_in(project), portal.tries) == (ALL, [PASSWORD] * 2)
    assert not [each.path for each in site.log if each.path.startswith("/other")]


def test_a_wrong_password_on_a_second_screen_is_tried_once(project, serve, monkeypatch):
    serve(portal := Plain(FORMS["two screens"]))
    monkeypatch.setenv("PORTAL_PASSWORD", "not this one")
    [line] = failures(project.run(expect=1))
    assert "403" in line
    assert portal.tries == ["not this one"]
