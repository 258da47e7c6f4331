"""What the words beside an amount make of it, in many languages. Those of class names are in `prices.py`."""

import re
from typing import Literal

from melva_core.document.text import words
from melva_core.extract.phrases import Phrases
from melva_core.extract.prices import standing_of

Role = Literal["current", "plain", "regular", "net", "old", "other"]

# What makes an amount part of a sum, as do "3 x", "3 for", "1万", "1 kg =" and "-".
_SUM = re.compile(r"(?:\d ?(?:[x×](?: de)?|for|für|pour|voor|[万萬만])|[+=]|^\(?[-−–])\s*$", re.I)

PRICE = Phrases(
    """price, preis, prix, precio*, prezzo, prijs, pris, preço, cena, cijena, preț, pret, ár, hinta, hind,
    kaina, fiyat*, harga, giá, цена, ціна, τιμή, מחיר, السعر, قیمت, ราคา, 価格, 价格, 價格, 售价, 售價,
    판매가, 가격"""
)
CURRENT_PRICE = Phrases(
    """now, sale, our price, your price, special, current, deal, offer, jetzt, nur, angebot*, aktuell*, ahora,
    oferta, actual, actuel, maintenant, ora, offerta, attuale, por, nu, voor, teraz, 特價, 特价, 现价,
    販売価格, 할인가"""
)
# These hold a word that would make the amount a saving.
REDUCED_PRICE = Phrases(
    """after discount, discount price, con descuento, com desconto, après remise, nach rabatt, po rabacie,
    со скидкой, 割引価格"""
)
_FROM = "from, ab, dès, à partir, desde, a partir, da, vanaf, fra, från, od, от"
FROM = Phrases(_FROM)
# With one of those before it, an amount is a threshold.
FREE = Phrases(
    """free, frei, versandkostenfrei*, portofrei*, kostenlos*, gratis, grátis, gratuit*, offert*, darmow*,
    бесплатн*"""
)
# Before the least of several prices, and after it.
LEAST = Phrases(
    f"""{_FROM}, starting at, starting from, starts at, starts from, as low as, schon ab, bereits ab,
    à partir de, a partir de, des de, a partire da, frá, alkaen, alk, alates, již od, już od, nuo, de la, від,
    από, mulai, mulai dari, từ, ابتداء من, يبدأ من, החל מ, เริ่มต้น"""
)
LEAST_AFTER = Phrases(
    "~, 〜, ～, +, and up, onwards, tól, től, 'den başlayan, 'dan başlayan, から, より, 起, 부터"
)
OLD_PRICE = Phrases(
    """was, rrp, msrp, mrp, m r p, list price, retail price, old, original*, previous*, compare*, before, uvp,
    statt, vorher, bisher, ursprünglich*, ancien, avant, au lieu de, conseillé, antes, anterior, pvpr,
    recomendado, listino, consigliato, anziché, adviesprijs, ord pris, førpris, før, tidigare, stara, původní,
    běžná, prp, старая, 定価, 参考価格, 通常価格, 原价, 原價, 建議售價, 市價, 정가, 소비자가"""
)
WITHOUT_TAX = Phrases(
    """excl*, ex vat, ex tax, ex gst, exkl*, ekskl*, netto, net, ht, hors, sin iva, sem iva, + iva, + vat,
    esclusa, bez dph, zzgl mwst, без ндс, 税抜, 税別"""
)
TAX = Phrases("vat, tax, gst, mwst, ust, tva, iva, btw, moms, dph, ндс")
TAX_INCLUDED = Phrases("incl*, inkl*, inc, ttc, brutto, con iva, com iva, s dph, 税込")
# An amount with one of these before it is not what the thing costs.
OTHER_AMOUNT = Phrases(
    """save, saving*, discount, coupon, voucher, cashback, shipping, delivery, postage, tax, vat, fee*,
    deposit, total, subtotal, cart, basket, bag, over, above, under, up to, spend, worth, estimate*, monthly,
    finance, salary, pay, wage*, compensation, budget, revenue, box office, gross, prize, raised, goal, rent,
    warranty, payments, instal*, member*, club, clubcard, unit price, lowest, starting bid, starting price,
    gift wrap*, engraving, spar*, ersparnis, niedrigst*, rabat*, versand*, lieferung, porto, pfand,
    grundpreis, warenkorb, summe, gehalt, monatlich, économi*, remise, livraison, frais, panier, salaire,
    dont, éco*, ahorr*, descuento, envío, carrito, cesta, cuota*, salario, sueldo, risparmi*, sconto,
    spedizione, carrello, stipendio, desconto, economi*, frete, portes, parcela*, korting, bespaar, verzend*,
    winkelwagen, salaris, frakt, dostawa, wysyłka, oszczędz*, rata, raty, najniższa, doprava, ušetříte, sleva,
    livrare, kargo, доставка, скидка, экономия, зарплата, 送料, 割引,
    月給, 年収, 运费, 運費, 每期, 배송비, 적립"""
)
# And so with one of these after it.
OTHER_AMOUNT_AFTER = Phrases(
    """off, discount, cashback, shipping, delivery, postage, deposit, a month, a year, an hour, monthly, p a,
    pcm, million, billion, k, m, bn, sparen, gespart, rabatt, versand, mtl, monatlich, de réduction,
    de remise, de descuento, de desconto, di sconto, korting, sem juros, sin interés, in total, or more, 引き,
    以上, 할인, 이상, clubcard, for members, with code, with coupon, with trade in, mit code, avec le code,
    pm, im monat, lakh*, crore*, mio, mln, millones, milhões, juta, jt, ribu, rb, triệu, тыс, млн,
    万, 萬, 億, 만, 억"""
)
# These stand in place of a price.
ON_REQUEST = Phrases(
    """on request, upon request, on application, poa, call for pric*, for price, for pricing, see price*,
    auf anfrage, sur demande, sur devis, a consultar, su richiesta, sob consulta, op aanvraag, по запросу"""
)
# After "/" or "per", these make it a rate or a unit price.
PER = Phrases("/, per, pro, par, por, al, za, je, le, за")
MEASURES = Phrases(
    """mo, mth, month*, yr, year, annum, week, wk, day, night, hour, hr, h, user, seat, serving, monat, jahr,
    stunde, mois, an, mes, mês, año, mese, maand, mån*, mies*, мес*, kg, kilo*, g, gr, l, ltr, lit*, ml, cl,
    oz, ounce, fl, lb, count, m², m2, qm, sq, sqm, sqft, м², кг, 月, 年"""
)


def role_of(before: str, after: str) -> Role:
    """What the words on either side of an amount make of it."""
    follows = OTHER_AMOUNT_AFTER.search(after)
    is_threshold = FROM.search(before) and FREE.search(f"{before} {after}")
    if _SUM.search(before) or (follows and follows.start() < 2) or is_threshold:
        return "other"
    if _is_rate(after, 3) or _is_rate(before, len(before)):
        return "other"
    if OLD_PRICE.search(before):
        return "old"
    if any(WITHOUT_TAX.search(each) for each in (before, after)) and not TAX_INCLUDED.search(after):
        return "net"
    if REDUCED_PRICE.search(before):
        return "current"
    if OTHER_AMOUNT.search(before) and not TAX_INCLUDED.search(before):
        return "other"
    if CURRENT_PRICE.search(before):
        return "current"
    return "regular" if standing_of(words(before)) == "regular" else "plain"


def split_from(text: str) -> tuple[str, str, str]:
    """What says "from" before an amount, the amount, and what says so after it. They add up to the text."""
    start, end = 0, len(text)
    if lead := LEAST.search(text):
        label = text[: lead.start()].strip(" :")
        if not label or ((price := PRICE.search(label)) and len(price[0]) >= len(label) - 1):
            start = end - len(text[lead.end() :].lstrip(" :：."))
    if (trail := LEAST_AFTER.search(text)) and trail.end() == end:
        end = max(start, len(text[: trail.start()].removesuffix("-").rstrip()))
    return text[:start], text[start:end], text[end:]


def _is_rate(text: str, within: int) -> bool:
    """Whether it says "per kg" or the like, within so many characters."""
    per = PER.search(text)
    if per is None or per.start() >= within:
        return False
    return MEASURES.search(" ".join(text[per.end() :].split()[:2])) is not None


def is_wordy(before: str, after: str) -> bool:
    """Whether an amount stands with words that are not known to go with a price."""
    labels = (PRICE, CURRENT_PRICE, TAX_INCLUDED)
    return any(
        sum(map(str.isalpha, each)) > 1 and not any(label.search(each) for label in labels)
        for each in (before, after)
    )
