"""Turns a shown text into the form that an item's properties have."""

from melva_core.extract.items.products.codes import as_code, split_label
from melva_core.extract.items.products.money import amount_of, currency_of, find_money
from melva_core.extract.items.products.price_tags import tags_in
from melva_core.extract.items.products.stock import stated_availability

_LONGEST = 100


def product_form(key: str, text: str, language: str | None) -> dict[str, str] | None:
    """The properties that a text states under this key: empty if it is no such value, None for other keys."""
    if key not in ("price", "old_price", "high_price", "currency", "availability", "sku"):
        return None
    text = " ".join(text.split())
    if len(text) > _LONGEST:
        return {}
    if key == "sku":
        labelled = split_label(text)
        value = as_code(labelled[1] if labelled else text.rpartition(":")[2])
    elif key == "availability":
        value = stated_availability(text)
    elif key == "currency":
        value = currency_of(next((each.sign for each in find_money(text)), text), language)
    else:
        return _price_form(key, text, language)
    return {key: value} if value else {}


def _price_form(key: str, text: str, language: str | None) -> dict[str, str]:
    tags = [
        (money, role, high)
        for money, role, is_named, high in tags_in(text)
        if role != "other" and (money.sign or is_named or money.figure == text)
    ]
    if len(tags) > 1 or key == "price":
        tags = [tag for tag in tags if (tag[1] == "old") == (key == "old_price")]
    if len(tags) != 1:
        return {}
    [(money, _, highest)] = tags
    if not (amount := amount_of(highest if highest and key == "high_price" else money, language)):
        return {}
    if key != "price":
        return {key: amount}
    form = {
        "price": amount,
        "currency": currency_of(money.sign, language),
        "high_price": amount_of(highest, language) if highest else None,
    }
    return {name: value for name, value in form.items() if value}
