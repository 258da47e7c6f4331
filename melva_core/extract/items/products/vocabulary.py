"""The words by which shops, in many languages, mark stock and codes, and name things in markup and JSON."""

import re

from melva_core.extract.phrases import Phrases

# Stock, by schema.org's words. The first that fits decides, as "slut i lager" holds "i lager".
AVAILABILITY = {
    "Discontinued": Phrases(
        "discontinued, no longer available, nicht mehr lieferbar, descatalogado, 販売終了"
    ),
    "PreOrder": Phrases(
        """pre order*, vorbestell*, précommande*, preventa, preordin*, pré venda, przedsprzedaż, предзаказ,
        予約受付中"""
    ),
    "BackOrder": Phrases("back order*, im rückstand, nachbestellt, en réapprovisionnement"),
    "OutOfStock": Phrases(
        """out of stock, sold out, no stock, ausverkauft, vergriffen, nicht lieferbar, rupture, épuisé*,
        agotad*, sin stock, sin existencias, fuera de stock, esaurit*, esgotad*, sem estoque, fora de estoque,
        sem stock, uitverkocht, niet leverbaar, slut i lager, slutsåld, udsolgt, utsolgt, loppuunmyyty,
        wyprzedan*, vyprodáno, stoc epuizat, elfogyott, tükendi, stokta yok, läbi müüdud, stok habis,
        hết hàng, εξαντλήθηκε, אזל, ناموجود, สินค้าหมด, 在庫切れ, 在庫なし, 売り切れ, 品切れ, 缺货, 缺貨, 售完,
        无货, 품절"""
    ),
    "InStock": Phrases(
        """in stock, low stock, ready to ship, auf lager, vorrätig, sofort lieferbar, sofort verfügbar,
        en stock, en existencia*, hay existencias, disponibilità immediata, em estoque, em stock, op voorraad,
        i lager, på lager, varastossa, w magazynie, na stanie, skladem, skladom, în stoc, in stoc, raktáron,
        készleten, stokta, laos, còn hàng, в наличии, в наявності, במלאי, มีสินค้า, 在庫あり, 有货, 有貨, 现货,
        現貨, 재고 있음"""
    ),
}
NOT = Phrases(
    """not, no, isn't, nicht, nein, pas, plus, non, não, nu, niet, nee, ej, inte, ikke, ei, nie, brak, není,
    nincs, нет, не, немає, לא, ไม่"""
)
# These speak of stock only where they stand alone, or follow a word for the product.
UNAVAILABLE = Phrases(
    """unavailable, not available, nicht verfügbar, nicht mehr verfügbar, indisponible, plus disponible,
    pas disponible, non disponible, no disponible, non disponibile, indisponível, não disponível,
    niet beschikbaar, niedostępn*, nedostupn*, indisponibil, μη διαθέσιμο, غير متوفر"""
)
THE_PRODUCT = Phrases("produ*, prodotto, item, arti*, artículo, availability, verfügbarkeit, disponibili*")
# These speak of stock only where they stand alone: not in "Available colours" or "Gift wrap not available".
AVAILABLE = Phrases(
    """available, available now, lieferbar, verfügbar, disponible*, disponibile, disponibili, disponível,
    leverbaar, dostępny, tersedia, διαθέσιμο, متوفر, موجود"""
)
NOT_OF_STOCK = Phrases(
    """when, if, notify, email, alert, back in, store*, image*, video*, wrap*, collect*, pickup, delivery,
    check, soon, expected, bald, wieder, bientôt, pronto, wenn, sobald, filiale, markt, quand, magasin*,
    cuando, tienda*, quando, negozio, loja*, due, stock from, products"""
)
# Before "sold out", these say that it is not.
ALMOST = Phrases(
    """almost, nearly, never, fast, presque, casi, quasi, quase, bijna, nästan, snart, næsten, nesten, prawie,
    téměř, почти"""
)
SIZE = Phrases("size, sizes, größe, größen, taille, talla, taglia, tamanho, maat, storlek, rozmiar, размер")

BUY = Phrases(
    """add to cart, add to basket, add to bag, add to trolley, add to shopping, add to my, add to your,
    add to order, buy now, buy it now, buy, place bid, in den warenkorb, in den einkaufswagen,
    zum warenkorb hinzufügen, kaufen, ajouter au panier, acheter, añadir al carrito, añadir a la cesta,
    agregar al carr*, comprar, aggiungi al carrello, acquista, adicionar ao carrinho, in winkelwagen,
    in winkelmand*, aan winkelwagen, bestellen, lägg i varukorg*, köp, læg i kurv*, køb, legg i handlekurv*,
    kjøp, lisää ostoskoriin, lisa ostukorvi, do koszyka, kup teraz, do košíku, koupit, adaugă în coș,
    adauga in cos, kosárba, sepete ekle, u košaricu, beli, thêm vào giỏ, mua ngay, в корзину, купить, купити,
    στο καλάθι, הוסף לסל, إلى السلة, افزودن به سبد, ใส่ตะกร้า, カートに入れる, カートに追加, 加入购物车,
    加入購物車, 立即购买, 立即購買, 장바구니 담기, 구매하기"""
)

# The labels of the shop's own code for a product.
SKU = Phrases(
    """sku, product code, product number, product no, product id, product #, product ref*, item code,
    item number, item no, item id, item #, article number, article no, article code, art no, stock code,
    stock number, stock no, stock #, catalog number, catalogue number, cat no, web code, web id,
    artikelnummer, artikel nummer, artikel nr, art nr, bestellnummer, bestell nr, best nr, produktnummer,
    référence produit, réf produit, code article, code produit, numéro d'article, ugs, código de producto,
    código del producto, código de artículo, código do produto, referência produto, id produto,
    codice prodotto, codice articolo, cod art, productcode, varenummer, varenr, varunummer, tuotenumero,
    tuotekoodi, tootekood, kod produktu, nr ref, numer referencyjny, nr katalogowy, numer katalogowy,
    kód produktu, kód zboží, cod produs, cikkszám, ürün kodu, stok kodu, šifra*, prekės kodas, kode produk,
    mã sản phẩm, артикул, код товара, код товару, κωδικός προϊόντος, מק"ט, رمز المنتج, کد محصول, รหัสสินค้า,
    商品番号, 商品コード, 品番, 商品编号, 商品編號, 货号, 貨號, 상품번호, 상품코드"""
)
# Those that other things have too, such as a job or a court case.
CODE = Phrases(
    """ref, réf, reference, référence, referencia, referência, riferimento, code, código, cód, codice, cod,
    kod, kód, art, item, style, style no, style #, indeks, код, арт, κωδικός"""
)
BARCODE = Phrases("upc, ean, ean 13, gtin, barcode")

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
# The words of class names: of parts of a page that are about other products, and of other amounts.
ELSEWHERE = frozenset(
    [
        "related",
        "recommended",
        "recommendations",
        "recommendation",
        "upsell",
        "upsells",
        "crosssell",
        "similar",
        "recently",
        "accessories",
        "minicart",
        "filter",
        "filters",
        "facet",
        "facets",
    ]
)
ELSEWHERE_HEADINGS = Phrases(
    """related, similar*, recently, recommend*, you may, you might, also bought, also viewed, bought together,
    accessories, zuletzt, ähnlich*, zubehör, kauften auch, similaires, récemment, aimerez, relacionados,
    recientemente, correlati, simili, gerelateerd*, bekeken, podobn*, ostatnio, похожие, 関連, 最近, 相关,
    推荐"""
)
OTHER_AMOUNT_NAMES = frozenset(
    [
        "salary",
        "wage",
        "monthly",
        "finance",
        "financing",
        "instalment",
        "instalments",
        "subtotal",
        "tax",
        "ecotax",
        "warranty",
        "estimate",
    ]
)
INCLUDED_NAMES = frozenset(["inc", "incl", "including", "included", "with"])  # As in `price-incl-tax`.
CENT_NAMES = frozenset(["cent", "cents", "decimal", "decimals", "fraction"])
CURRENT_NAMES = frozenset(["por", "nuevo", "oferta", "promocional", "neu", "nieuw", "nouveau"])

# The signs that only one currency has, and those that the page's language settles.
CURRENCIES = {
    "EUR": "€ euro euros", "GBP": "£ ￡", "USD": "US$", "CAD": "C$ CA$ CDN$", "AUD": "A$ AU$", "NZD": "NZ$",
    "HKD": "HK$", "SGD": "S$", "TWD": "NT$", "MXN": "MX$", "BRL": "R$", "JPY": "円", "CNY": "RMB",
    "KRW": "₩ ￦ 원", "INR": "₹", "RUB": "₽", "UAH": "₴ грн", "TRY": "₺ TL", "ILS": "₪", "THB": "฿ บาท",
    "VND": "₫ đ", "PHP": "₱", "NGN": "₦", "KZT": "₸", "PLN": "zł", "CZK": "Kč", "HUF": "Ft", "BGN": "лв",
    "IDR": "Rp", "MYR": "RM", "KES": "KSh", "PEN": "S/", "SAR": "ر.س", "AED": "د.إ", "HRK": "kn Kn",
    "RSD": "din. дин", "BYN": "BYN б.р.", "KWD": "KWD", "BHD": "BHD", "OMR": "OMR", "QAR": "QAR",
    "JOD": "JOD", "TND": "TND", "LKR": "LKR",
}  # fmt: skip
LOCAL_CURRENCIES = {
    "¥": {"ja": "JPY", "zh": "CNY"},
    "￥": {"ja": "JPY", "zh": "CNY"},
    "元": {"zh-cn": "CNY", "zh-tw": "TWD", "zh-hk": "HKD"},
    "kr": {"sv": "SEK", "da": "DKK", "nb": "NOK", "nn": "NOK", "no": "NOK", "is": "ISK"},
    "руб": {"ru-by": "BYN", "ru-ru": "RUB"},
    "lei": {"ro-md": "MDL", "ro": "RON"},
    "fr": {"de-ch": "CHF", "fr-ch": "CHF", "it-ch": "CHF"},
}
# Where a page has no language: currencies and signs that are written with this mark between thousands.
THOUSANDS_MARKS = {
    ",": "$ USD GBP CAD AUD NZD INR CNY TWD HKD SGD THB ILS MXN ¥ ￥ 元",
    ".": "EUR BRL TRY ARS IDR",
}
