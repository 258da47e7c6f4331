"""Sites that show one fleet of boats, each by another widget. A test edits `Fleet.boats` between runs."""

import json
from html import escape
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

WIDGETS = Path(__file__).parents[2] / "build" / "widgets"
NAMES = ("Alder", "Birch", "Cedar", "Damson", "Elder", "Fir", "Gorse")
PORTS = ("Oban", "Uig", "Wick", "Mallaig", "Tarbert")
HEAD = "<tr><th>Boat</th><th>Port</th><th>Crew</th><th>Fare</th></tr>"
# How each hand-written page shows a boat.
ROW = """const row = (b) => `<tr><td><a href="/boats/${b.id}">${b.name}</a></td><td>${b.port}</td>
    <td>${b.crew}</td><td>£${b.fare.toLocaleString("en", {minimumFractionDigits: 2})}</td></tr>`;"""


def boat(n):
    name = f"{NAMES[n % 7]} {NAMES[n // 7 % 7]} {n + 100}"
    return {
        "id": n + 100,
        "name": name,
        "port": PORTS[n % 5],
        "crew": 2 + n * 7 % 11,
        "fare": 950 + n * 37.25,
    }


def page(body, *files):
    scripts = "".join(
        f'<script src="/{name}"></script>' if name.endswith("js") else f'<link rel=stylesheet href="/{name}">'
        for name in files
    )
    return f"<!doctype html><html lang=en-GB><title>Boats</title>{scripts}<h1>Boats</h1>{body}</html>"


class Fleet:
    """The pages of a site, by `pages(widget)`. While `is_down` says so of a request's query, it fails."""

    def __init__(self, count):
        self.boats = [boat(n) for n in range(count)]
        self.is_down = lambda query: False
        self.outage = (500, b"")

    def pages(self, widget):
        files = {f"/{path.name}": path.read_text() for path in WIDGETS.glob("*/*")}
        assert files, "run `make widgets`"
        return files | getattr(self, widget)()

    def api(self, answer, kind="application/json"):
        def serve(handler):
            posted = getattr(handler, "body", b"").decode()
            query = dict(parse_qsl(urlsplit(handler.path).query))
            query |= json.loads(posted) if posted.startswith("{") else dict(parse_qsl(posted))
            if self.is_down(query):
                handler.reply(*self.outage, {"Content-Type": kind})
            else:
                body = answer(query)
                text = body if isinstance(body, str) else json.dumps(body)
                handler.reply(200, text.encode(), {"Content-Type": f"{kind}; charset=utf-8"})

        return serve

    def _datatable(self, options):
        columns = """[{data: "name"}, {data: "port"}, {data: "crew"},
            {data: "fare", render: DataTable.render.number(",", ".", 2, "£")}]"""
        script = f"<script>new DataTable('#boats', {{{options}, columns: {columns}}})</script>"
        return page(f"<table id=boats><thead>{HEAD}</thead></table>{script}", "dataTables.min.js")

    def datatables_in_the_browser(self):
        return {"/": self._datatable("ajax: '/api'"), "/api?*": self.api(lambda _: {"data": self.boats})}

    def datatables_by_its_server(self, length=10):
        def answer(query):
            start, total = int(query["start"]), len(self.boats)
            rows = self.boats[start : start + int(query["length"])]
            return {"draw": int(query["draw"]), "recordsTotal": total, "recordsFiltered": total, "data": rows}

        options = f"serverSide: true, pageLength: {length}, ajax: {{url: '/api', type: 'POST'}}"
        return {"/": self._datatable(options), "/api?*": self.api(answer)}

    def ag_grid(self, options=""):
        spare = "".join(
            f"{{headerName: 'Berth {c}', valueGetter: (p) => '{c}-' + p.data.id}}," for c in "ABCDEFGH"
        )
        script = f"""fetch('/api').then((reply) => reply.json()).then((rowData) => agGrid.createGrid(grid, {{
            rowData, {options}
            columnDefs: [{{field: 'name', headerName: 'Boat', pinned: 'left'}}, {{field: 'port'}},
            {spare} {{field: 'crew'}},
            {{field: 'fare', valueFormatter: (p) => '£' + p.value.toFixed(2)}}]}}))"""
        body = f"<div id=grid style='height:500px;width:1000px'></div><script>{script}</script>"
        return {"/": page(body, "ag-grid-community.min.js"), "/api?*": self.api(lambda _: self.boats)}

    def ag_grid_with_pages(self):
        return self.ag_grid("pagination: true, paginationPageSize: 20,")

    def tabulator(self):
        script = """new Tabulator('#grid', {height: 300, ajaxURL: '/api',
            columns: [{title: 'Boat', field: 'name'},
            {title: 'Port', field: 'port'}, {title: 'Crew', field: 'crew'},
            {title: 'Fare', field: 'fare', formatter: 'money', formatterParams: {symbol: '£'}}]})"""
        body = page(f"<div id=grid></div><script>{script}</script>", "tabulator.min.js", "tabulator.min.css")
        return {"/": body, "/api?*": self.api(lambda _: self.boats)}

    def tabulator_that_loads_as_it_scrolls(self):
        def answer(query):
            end = 20 * int(query["page"])
            return {"last_page": -(-len(self.boats) // 20), "data": self.boats[end - 20 : end]}

        body = self.tabulator()["/"].replace("height: 300", "height: 300, progressiveLoad: 'scroll'")
        return {"/": body, "/api?*": self.api(answer)}

    def react_with_a_cursor(self):
        def answer(query):
            start = int(query.get("after", "c0")[1:], 16)
            more = start + 8 < len(self.boats)
            return {
                "edges": self.boats[start : start + 8],
                "info": {"end": f"c{start + 8:x}" if more else None},
            }

        script = """const h = React.createElement;
        function Boats() {
          const [after, setAfter] = React.useState(), [data, setData] = React.useState();
          React.useEffect(() => { fetch('/api' + (after ? '?after=' + after : ''))
            .then((reply) => reply.json()).then(setData) }, [after]);
          const card = (b) => h('li', {key: b.id, className: 'boat'},
            h('h2', null, h('a', {href: '/boats/' + b.id}, b.name)),
            h('p', {className: 'port'}, b.port), h('p', null, 'Crew: ', h('b', null, b.crew)),
            h('p', {className: 'price'}, '£' + b.fare.toFixed(2)));
          return data ? [h('ul', null, data.edges.map(card)),
            h('button', {disabled: !data.info.end, onClick: () => setAfter(data.info.end)}, 'Next')] : null;
        }
        ReactDOM.createRoot(root).render(h(Boats))"""
        body = f"<div id=root></div><script>{script}</script>"
        files = ("react.production.min.js", "react-dom.production.min.js")
        return {"/": page(body, *files), "/api?*": self.api(answer)}

    def rows_of_page(self, number):
        return "".join(
            f"<tr><td>{escape(b['name'])}</td><td>{b['port']}</td>"
            f"<td>{b['crew']}</td><td>£{b['fare']:,.2f}</td></tr>"
            for b in self.boats[10 * number - 10 : 10 * number]
        )

    def _last(self):
        return -(-len(self.boats) // 10)

    def postback(self):
        """As ASP.NET's GridView: three numbers in the table's last row, and dots for the next three."""

        def answer(query):
            number = int(query.get("__EVENTARGUMENT", "Page$1")[5:])
            first = (number - 1) // 3 * 3 + 1
            bar = "".join(
                f"<td><span>{n}</span></td>"
                if n == number
                else f"""<td><a href="javascript:post('Page${n}')">
                    {n if first <= n < first + 3 else "..."}</a></td>"""
                for n in range(max(first - 1, 1), min(first + 3, self._last()) + 1)
            )
            return page(
                f"""<form id=f method=post><input type=hidden name=__EVENTARGUMENT id=argument>
                <table id=grid>{HEAD}
                {self.rows_of_page(number)}
                <tr><td colspan=4><table><tr>{bar}</tr></table></td></tr></table></form>
                <script>function post(value) {{ argument.value = value; f.submit() }}</script>"""
            )

        return {"/?*": self.api(answer, "text/html")}

    def select_in_a_form(self):
        def answer(query):
            number = int(query.get("p", 1))
            options = "".join(f"<option {'selected' * (n == number)}>{n}" for n in range(1, self._last() + 1))
            form = f"<form method=post>Page <select name=p>{options}</select><button>Go</button></form>"
            return page(f"<table>{HEAD}{self.rows_of_page(number)}</table>{form}")

        return {"/?*": self.api(answer, "text/html")}

    def _by_number(self, query):
        start = 10 * int(query["page"]) - 10
        return {"total": len(self.boats), "boats": self.boats[start : start + 10]}

    def custom_element(self):
        script = f"""{ROW} customElements.define('boat-list', class extends HTMLElement {{
          connectedCallback() {{ this.attachShadow({{mode: 'open'}}); this.show(1) }}
          async show(n) {{
            const {{boats, total}} = await (await fetch('/api?page=' + n)).json();
            this.shadowRoot.innerHTML = `<table><thead>{HEAD}</thead>
              <tbody>${{boats.map(row).join('')}}</tbody></table>
              <p>${{10 * n - 9}}–${{10 * n - 10 + boats.length}} of ${{total}} <button>›</button></p>`;
            this.shadowRoot.querySelector('button').onclick = () => 10 * n < total && this.show(n + 1);
          }} }})"""
        return {
            "/": page(f"<boat-list></boat-list><script>{script}</script>"),
            "/api?*": self.api(self._by_number),
        }

    def routes(self):
        script = f"""{ROW} (onhashchange = async () => {{
          const n = +location.hash.slice(7) || 1;
          const {{boats, total}} = await (await fetch('/api?page=' + n)).json();
          const bar = Array.from({{length: Math.ceil(total / 10)}},
            (_, i) => `<a href="#/page/${{i + 1}}">${{i + 1}}</a>`);
          app.innerHTML = `<table>{HEAD}${{boats.map(row).join('')}}</table>
            <p>${{bar.join(' ')}}</p>` }})()"""
        return {
            "/": page(f"<div id=app></div><script>{script}</script>"),
            "/api?*": self.api(self._by_number),
        }

    def own_pager(self, start, *, turned="draw()", rows="", after=""):
        """`show()` fetches the rows, `draw()` makes the pager, and `late` calls by a timer that repeats."""
        script = f"""{ROW} let n = 1, total = 99;
          const late = (f, ms = 600) => {{ const id = setInterval(() => {{ clearInterval(id); f() }}, ms) }};
          async function show() {{
            const data = await (await fetch('/api?page=' + n)).json();
            total = data.total; rows.innerHTML = data.boats.map(row).join('') }}
          function draw() {{
            window.bar?.remove();
            document.body.insertAdjacentHTML('beforeend', '<p class=pager id=bar><button id=on>Next');
            on.disabled = 10 * n >= total;
            on.onclick = async () => {{ n++; bar.remove(); await show(); {turned} }} }}
          {start}"""
        table = f"<table><thead>{HEAD}</thead><tbody id=rows>{rows}</tbody></table>"
        return {"/": page(f"{table}{after}<script>{script}</script>"), "/api?*": self.api(self._by_number)}

    def embedded_state(self):
        def answer(_):
            script = f"""const state = {json.dumps({"boats": self.boats})}; {ROW} let n = 0;
              function show() {{ rows.innerHTML = state.boats.slice(n, n += 10).map(row).join('');
                next.disabled = n >= state.boats.length }} show()"""
            table = f"<table><thead>{HEAD}</thead><tbody id=rows></tbody></table>"
            return page(f"{table}<button id=next onclick=show()>Next</button><script>{script}</script>")

        return {"/?*": self.api(answer, "text/html")}
