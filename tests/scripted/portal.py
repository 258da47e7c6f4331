"""Sites with a search form or a login."""

import json
import secrets
from urllib.parse import parse_qsl, quote, urlsplit

from tests.refresh.origin import answer, redirect

PASSWORD = "hush pâss&9"
TOWNS = ("Ely", "Évry")
ORDERS = [(f"Order {n}", TOWNS[n % 2], str(2025 + n % 4 // 2), f"£{n + 3}.50") for n in range(48)]
HEAD = "<tr><th>Order<th>Town<th>Year<th>Total</tr>"
LOGIN = """<title>Portal</title><form action=/find><input name=q><button>Suchen</button></form>
<form method=post action="{action}"><input type=hidden name=csrf value={token}>
<p>Kennung <input name=k><p>Kennwort <input type=password name=w> <button type=button>Zeigen</button>
<p><input type=submit value=Weiter></form>"""


def table(rows):
    lines = (
        f"<tr><td><a href='/order?n={name[6:]}'>{name}</a><td>{town}<td>{year}<td>{total}</tr>"
        for name, town, year, total in rows
    )
    return f"<table class=found>{HEAD}{''.join(lines)}</table>"


def fields(handler, charset="utf-8"):
    sent = handler.body.decode() if handler.command == "POST" else urlsplit(handler.path).query
    return dict(parse_qsl(sent, encoding=charset))


def html(handler, text, charset="utf-8", status=200, **headers):
    kind = {"Content-Type": f"text/html; charset={charset}"}
    handler.reply(status, f"<!doctype html>{text}".encode(charset), kind | headers)


def search_site(method="get", charset="utf-8", *, redirects=False, posts_back=False):
    def form(town="", year=""):
        years = "".join(f"<option value=y{y} {'selected' * (f'y{y}' == year)}>{y}" for y in (2025, 2026))
        return f"""<form method={method} action=/found><table><tr><td>Town:<td><input name=t value="{town}">
        <tr><td><label for=y>Year *</label><td><select id=y name=y>{years}</select></table>
        <button class=search>Search</button></form>"""

    def found(handler):
        asked = fields(handler, charset)
        town, year, number = asked.get("t", ""), asked["y"], int(asked.get("page", 1))
        address = f"/found?t={quote(town, encoding=charset)}&y={year}"
        if redirects and handler.command == "POST":
            return handler.serve(redirect(address))
        rows = [row for row in ORDERS if row[1:3] == (town, year[1:])]
        pager = f"<nav class=pagination><a rel=next href='{address}&page={number + 1}'>Next</a></nav>"
        if posts_back:
            pager = f"""<form method=post action=/found class=pagination>
            <input type=hidden name=t value={town}><input type=hidden name=y value={year}>
            <button name=page value={number + 1}>Next</button></form>"""
        shown = table(rows[5 * number - 5 : 5 * number]) + pager * (5 * number < len(rows))
        return html(handler, form(town, year) + shown, charset)

    return {
        "/": lambda handler: html(handler, form(), charset),
        "/found?*": found,
        "/order?*": lambda handler: html(handler, f"<h1>Order {fields(handler)['n']}</h1><p>Sent."),
    }


class Portal:
    """A session lasts for so many pages. Then `ending` answers."""

    def __init__(self, ending="redirect", lasts=99, action="/session"):
        self.ending, self.lasts, self.action = ending, lasts, action
        self.tries, self.sessions, self.tokens = [], {}, set()

    def pages(self):
        return {"/signin?*": self.form, "/session": self.check, "/orders?*": self.orders}

    def form(self, handler):
        self.tokens.add(token := secrets.token_hex(8))
        cookie = {"Set-Cookie": f"sid={token}; HttpOnly"}
        html(handler, LOGIN.format(action=self.action, token=token), **cookie)

    def check(self, handler):
        sent = fields(handler)
        self.tries.append(sent["w"])
        if handler.headers["Cookie"] != f"sid={sent['csrf']}" or (sent["k"], sent["w"]) != ("ada", PASSWORD):
            return self.form(handler)
        cookie = f"sid={self.open()}; HttpOnly"
        return handler.serve(answer(303, headers={"Location": "/welcome", "Set-Cookie": cookie}))

    def open(self):
        self.sessions[token := f"hush{secrets.token_hex(8)}"] = self.lasts
        return token

    def admits(self, token):
        self.sessions[token] = self.sessions.get(token, 0) - 1
        return self.sessions[token] >= 0

    def orders(self, handler):
        token, number = (handler.headers["Cookie"] or "")[4:], int(fields(handler).get("page", 1))
        if not self.admits(token):
            endings = {"redirect": redirect("/signin?next=/orders"), "401": answer(401), "form": self.form}
            return handler.serve(endings[self.ending])
        menu = f"<a href=/bye>Abmelden</a> <a href='/account?do=logout'>×</a><!-- {token} {PASSWORD} -->"
        pager = f"<nav class=pagination><a rel=next href='/orders?page={number + 1}'>Next</a></nav>"
        return html(handler, menu + table(ORDERS[12 * number - 12 : 12 * number]) + pager * (number < 4))


class TokenPortal(Portal):
    """Its script keeps a token in local storage, and sends it with each request."""

    FORM = """<div id=app></div><script>
    app.innerHTML = `<input placeholder=Courriel><input type=password><button>Valider</button><p>`;
    const [user, password, button] = app.children;
    button.onclick = async () => {
      const body = JSON.stringify({ user: user.value, password: password.value });
      const reply = await fetch("ACTION", { method: "POST", body });
      if (!reply.ok) return app.lastChild.textContent = "Non";
      localStorage.setItem("auth", JSON.stringify(await reply.json()));
      location.href = "/orders";
    };</script>"""
    APP = f"""<div id=app></div><script>
    const token = JSON.parse(localStorage.auth ?? "{{}}").accessToken;
    async function show(page) {{
      const headers = {{ Authorization: `Bearer ${{token}}` }};
      const reply = await fetch(`/api?page=${{page}}`, {{ headers }});
      if (!reply.ok) return location.href = "/signin";
      const rows = (await reply.json()).map((row) => `<tr><td>${{row.join("<td>")}}`).join("");
      app.innerHTML = `<table data-key=${{token}}>{HEAD}${{rows}}</table><nav class=pagination>
        <button onclick="show(${{page + 1}})" ${{page < 4 ? "" : "disabled"}}>Next</button></nav>`;
    }}
    token ? show(1) : location.href = "/signin";</script>"""

    def pages(self):
        form = self.FORM.replace("ACTION", self.action)
        return {"/signin": form, "/session": self.check, "/orders": self.APP, "/api?*": self.orders}

    def check(self, handler):
        self.tries.append(password := json.loads(handler.body)["password"])
        self.reply(handler, password == PASSWORD and {"accessToken": self.open(), "town": "Ely"})

    def orders(self, handler):
        number, token = int(fields(handler)["page"]), (handler.headers["Authorization"] or "")[7:]
        self.reply(handler, self.admits(token) and ORDERS[12 * number - 12 : 12 * number])

    @staticmethod
    def reply(handler, data):
        handler.reply(200 if data else 401, json.dumps(data).encode(), {"Content-Type": "application/json"})
