"""Turns a shown text into the form that an item's properties have."""

from melva_core.extract.items.products.codes import as_code, split_label
from melva_core.extract.items.products.price_tags import tags_in
from melva_core.extract.items.products.stock import stated_availability
from melva_core.values.currencies import code_of
from melva_core.values.money import amount_of, find_money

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
        value = code_of(next((each.sign for each in find_money(text)), text), language)
    else:
        return _price_form(key, text, language)
    return {key: value} if value else {}


def _price_form(key: str, text: str, language: str | None) -> dict[str, str]:
    tags = [
        tag
        for tag in tags_in(text)
        if tag.role != "other" and (tag.money.sign or tag.is_named or tag.money.figure == text)
    ]
    if len(tags) > 1 or key == "price":
        tags = [tag for tag in tags if (tag.role == "old") == (key == "old_price")]
    if len(tags) != 1:
        return {}
    money, highest = tags[0].money, tags[0].highest
    if not (amount := amount_of(highest if highest and key == "high_price" else money, language)):
        return {}
    if key != "price":
        return {key: amount}
    form = {
        "price": amount,
        "currency": code_of(money.sign, language),
        "high_price": amount_of(highest, language) if highest else None,
    }
    return {name: value for name, value in form.items() if value}
