"""The pages of an invented ferry company."""

import json

FLEET = ("Ferry", "Port", "Crew")
FARES = ("Route", "Adult", "Child")
BLOCK_PAGE = """<!doctype html><title>Just a moment...</title><h1>Checking your browser</h1>
<p>Verify you are human by completing the CAPTCHA below. Enable JavaScript and cookies to continue."""


def table(labels, rows):
    head = "".join(f"<th>{label}</th>" for label in labels)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def page(*parts, links=()):
    menu = " ".join(f'<a href="{link}">More</a>' for link in links)
    return f"<!doctype html><title>Isles Ferries</title><h1>Isles Ferries</h1>{''.join(parts)}<p>{menu}</p>"


def ferries(name):
    return [(f"Petrel {name}", "Oban", "12"), (f"Skua {name}", "Uig", "9"), (f"Tern {name}", "Wick", "14")]


def fleet(name, *parts, links=()):
    """A page of three records."""
    return page(table(FLEET, ferries(name)), *parts, links=links)


def flat_site(paths):
    return {"/": fleet("home", links=paths)} | {path: fleet(path) for path in paths}


def deep_site(levels, width):
    """`/2/7` is found only through `/1/7`, so that a crawl has to pass through each level in turn."""
    pages = {"/": fleet("home", links=[f"/1/{number}" for number in range(width)])}
    for level in range(1, levels + 1):
        for number in range(width):
            links = [f"/{level + 1}/{number}"] if level < levels else []
            pages[f"/{level}/{number}"] = fleet(f"{level}-{number}", links=links)
    return pages


def scripted(name, *parts, files=1):
    """`/app/NAME`, whose table a script builds from `files` files under `/rows/NAME/`."""
    rows = {f"/rows/{name}/{number}.json": json.dumps(ferries(f"{name}-{number}")) for number in range(files)}
    script = f"""<div id="app"></div><script>
    Promise.all({json.dumps(list(rows))}.map(path => fetch(path).then(it => it.json()))).then(parts => {{
      const rows = parts.flat().map(([a, b, c]) => `<tr><td>${{a}}<td>${{b}}<td>${{c}}`);
      app.innerHTML = `<table><tr><th>Ferry<th>Port<th>Crew${{rows.join("")}}</table>`;
    }});</script>"""
    return {f"/app/{name}": page(script, *parts)} | rows
