"""The pages of an invented pottery, which lists its mugs as cards."""

from dataclasses import dataclass

GLAZES = ("Ash", "Celadon", "Cobalt", "Honey", "Moss", "Ochre", "Rust", "Slate", "Tenmoku", "Wheat", "Zinc")
SHAPES = ("beaker", "cup", "goblet", "mug", "tankard")


@dataclass
class Mug:
    name: str
    pence: int
    badge: str | None = None

    @property
    def path(self):
        return "/mug/" + self.name.lower().replace(" ", "-")

    @property
    def price(self):
        return f"£{self.pence / 100:.2f}"


def mugs(count):
    names = [f"{glaze} {shape}" for shape in SHAPES for glaze in GLAZES]
    return [Mug(name, 450 + 35 * number) for number, name in enumerate(names[:count])]


def card(mug):
    badge = f'<span class="badge">{mug.badge}</span>' if mug.badge else ""
    return (
        f'<li class="product">{badge}<img src="{mug.path}.jpg" alt="">'
        f'<h3><a href="{mug.path}">{mug.name}</a></h3>'
        f'<span class="price">{mug.price}</span><button>Add to basket</button></li>'
    )


def page(content, title="Mugs"):
    menu = "".join(f'<li><a href="#{word}">{word}</a></li>' for word in ("Home", "About", "Visit", "Contact"))
    return (
        f"<!doctype html><html lang=en><title>{title} | Kiln Lane</title><nav><ul>{menu}</ul></nav>"
        f"<main><h1>{title}</h1>{content}</main><footer>Kiln Lane Pottery</footer></html>"
    )


def listing(
    stock, per_page=4, *, path="/mugs", title="Mugs", card=card, frame='<ul class="products">{}</ul>'
):
    """By path, its pages. Each but the last links to the next."""
    pages = {}
    for number, start in enumerate(range(0, len(stock), per_page), 1):
        cards = frame.format("".join(map(card, stock[start : start + per_page])))
        more = f'<p><a href="{path}?page={number + 1}">Next</a></p>' if start + per_page < len(stock) else ""
        pages[path if number == 1 else f"{path}?page={number}"] = page(cards + more, title)
    return pages
