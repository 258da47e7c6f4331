"""Small product pages that are put together from parts, with their right price.

The corpus has few shops, and hardly any whose metadata is wrong or whose markup names nothing.
"""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from random import Random

from melva_core.document.page import Page

_PRICES = (
    *["<p>{price}</p>", "<div>{price}</div>", '<p class="price">{price}</p>'] * 3,
    "<p>Price: {price}</p>",
    '<p class="price">{price} apiece</p>',
    '<p class="price">Set of four {price}</p>',
    '<p class="price">{figure}</p>',
    "<p><s>{higher}</s> {price}</p>",
    "<p>Now {price}</p>",
    "<p>Regular price {price}</p>",
    '<p class="price">{price} excl. VAT</p>',
    "<p>{net} excl. VAT</p><p>{price} incl. VAT</p>",
    "<p>{price}</p><p>Excl. tax: {net}</p>",
    '<p class="price">{net} ({price} incl. VAT)</p>',
    '<p class="regular-price">{higher}</p><p class="price">{price}</p>',
    '<p class="regular-price">{higher}</p><p>{price}</p>',
    '<p class="price">{higher}</p><p class="sale-price">{price}</p>',
    '<p class="price">{higher}</p><p>Reduced: now {price}</p>',
    "<p>Standard price {higher}</p><p>Special price {price}</p>",
)
# Further amounts, whose words the lexicon does not know.
_OTHERS = (
    "<p>Spare lid {lower}</p>",
    '<p>Spare lid <b class="offer-price">{lower}</b></p>',
    '<p class="price">Students pay {lower}</p>',
    '<h3>Pairs with</h3><div><a href="/tongs">Tongs</a> <b class="price">{lower}</b> <s>{price}</s></div>',
    "<p>Carton of ten: {much}</p>",
    '<p>Only <b class="price">{much}</b> to go</p>',
    '<p class="price-other">(CHF {lower_figure})</p>',
)
# The price, in markup that calls it something else.
_MISREAD = ('<p class="price-per-unit">{price}</p>', '<p class="member-box">{price}</p>')
_FILLER = "<p>Turned from ash.</p>"


def written_products(count: int) -> Iterator[tuple[Page, Decimal]]:
    chance = Random(0)
    for number in range(count):
        price = Decimal(chance.randrange(300, 30000)).scaleb(-2)
        shares = {"price": 100, "higher": 130, "net": 84, "lower": 30, "much": 900}
        amounts = {key: round(price * share / 100, 2) for key, share in shares.items()}
        form = chance.choice(["£{}", "${}", "{} €"])
        slots = {key: form.format(each) for key, each in amounts.items()}
        slots |= {"figure": str(price), "lower_figure": str(amounts["lower"])}
        box, heading = chance.choice(_PRICES), "<h1>Salad bowl</h1>"
        other = chance.choice(_OTHERS) if chance.random() < 0.35 and "four" not in box else ""
        gap = _FILLER * chance.choice([0, 0, 0, 0, 1, 3, 25 * ("rice" in box and not other)])
        stated = None
        if (draw := chance.random()) < 0.3:
            stated = price
            box = chance.choice(
                [
                    box,
                    box,
                    "<p>Oiled for you at {lower}</p>",
                    chance.choice(_MISREAD),
                    chance.choice(_MISREAD) + "<p>{lower}</p>",
                ]
            )
            if chance.random() < 0.4 and "<h3>" not in other:
                box, other = other, box
        elif draw < 0.45 and not re.search("four|figure|{price} excl", box) and len(gap) < 99:
            # Metadata may be stale, without tax, or in cents.
            stated = next((amounts[key] for key in ("higher", "net") if key in box), None)
            stated = stated or chance.choice([amounts["higher"], price * 100])
        elif chance.random() < 0.3 and "price" not in other:
            box, other = other, box
        body = f"{box}{heading}" if not other and chance.random() < 0.08 else f"{heading}{gap}{box}{other}"
        product = {"@type": "Product", "name": "Salad bowl", "offers": {"price": str(stated)}}
        head = f'<script type="application/ld+json">{json.dumps(product)}</script>' if stated else ""
        markup = f'<html lang="en"><meta charset="utf-8">{head}<main>{body.format(**slots)}</main>'
        yield Page(f"written{number % 40}", "https://turnery.example/bowl", markup.encode()), price
