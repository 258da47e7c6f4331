from melva_core.analysis.title import find_title
from melva_core.document.page import Page
from melva_core.extract.items.read import read_item


def test_a_product_whose_heading_is_in_doubt_keeps_its_price():
    html = """<title>Fen Hardware</title><h3>Departments</h3><h3>Help</h3>
    <script type=application/ld+json>{"@type": "Product", "name": "Peat spade PS-12", "sku": "PS-12"}</script>
    <div><h5>Forged spade for turf, ash handle</h5><p class=price>Price: £31.50</p>
    <button>Add to basket</button></div><h5>Delivery</h5><h5>Returns</h5>"""
    document = Page("shop", "https://shop.example/item?id=7", html.encode()).document
    assert find_title(document.text_index, "Peat spade PS-12") is None
    assert read_item(document)["price"].value == "31.50"
