"""What marks a product's stock and codes: words of the lexicon, and names in markup and in JSON."""

import re

from melva_core.values.lexicon import Phrases, listed

# Stock, by schema.org's words. The first that fits decides, as "slut i lager" holds "i lager".
AVAILABILITY = {
    "Discontinued": Phrases("stock.discontinued"),
    "PreOrder": Phrases("stock.pre_order"),
    "BackOrder": Phrases("stock.back_order"),
    "OutOfStock": Phrases("stock.out_of_stock"),
    "InStock": Phrases("stock.in_stock"),
}
AWAITED = Phrases("stock.awaited")
NOT, ALMOST, NOT_OF_STOCK = (Phrases(f"stock.{key}") for key in ("not", "almost", "unrelated"))
AVAILABLE, UNAVAILABLE, THE_PRODUCT = (
    Phrases(f"stock.{key}") for key in ("available", "unavailable", "product")
)
SKU, CODE, BARCODE = (Phrases(f"product.{key}") for key in ("sku", "code", "barcode"))
SIZE, BUY, ELSEWHERE_HEADINGS = (Phrases(f"product.{key}") for key in ("size", "buy", "related"))

# Names in markup and in JSON, in lower case and without their joints.
PRICE_KEYS = (
    *("saleprice", "discountedprice", "currentprice", "finalprice", "sellingprice", "specialprice"),
    "price",
)
AMOUNT_KEYS = ("current", "sale", "final", "value", "amount", "formatted")
CURRENCY_KEYS = ("pricecurrency", "currencycode", "currency")
NAME_KEYS = ("name", "title", "productName", "product_name", "productTitle", "displayName")  # As written.
SKU_KEYS = ("sku", "productsku", "productcode", "articlenumber", "itemnumber", "reference")
STOCK_KEYS = ("availability", "stockstatus", "instock", "isinstock", "available", "availableforsale")
ID_NAME = re.compile(r"sku|(?:product|prod|item|article|listing)s?[-_]?(?:id|code|n[ou])|\bpid\b", re.I)
BUY_NAME = re.compile(r"add[-_]?(?:to|2)[-_]?(?:cart|basket|bag)|cart/add|buy[-_]?(?:now|button|btn)", re.I)

# The words of class names.
ELSEWHERE = frozenset(listed("markup.elsewhere"))
