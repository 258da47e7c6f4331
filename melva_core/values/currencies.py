"""Recognises the sign of a currency, and gives its ISO code. The signs are in `currencies.toml`."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path

from babel import Locale
from babel.numbers import get_currency_precision, get_territory_currencies
from babel.numbers import is_currency as is_iso_code

_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_OWN = {sign: code for code, signs in _TABLE["signs"].items() for sign in signs.split()}
_CODE_OF: dict[str, str] = {sign.casefold().rstrip("."): code for sign, code in _OWN.items()}
_SHARED: dict[str, dict[str, str]] = _TABLE["shared"]
DOLLARS: dict[str, str] = _TABLE["dollars"]
_THOUSANDS: dict[str, str] = _TABLE["thousands"]
SYMBOLS = "$¢£¥֏؋৳฿៛₠-⃀﷼＄￡￥￦"  # For a character class.
_SYMBOL = f"[{SYMBOLS}]"


def _sign_pattern() -> str:
    signs = sorted(
        (each for each in (*_OWN, *_SHARED) if not re.search(_SYMBOL, each)), key=len, reverse=True
    )
    unspaced = "|".join(each for each in signs if each[0] >= "\u0e00")
    cased = "|".join(re.escape(each) for each in signs if each[0].isupper())
    others = "|".join(re.escape(each) for each in signs if each[0] < "\u0e00" and not each[0].isupper())
    codes = "|".join(_TABLE["codes"].split())
    country = rf"(?<![^\W\d])(?:[A-Z]{{1,2}}|CDN|(?:US|AU|CA|NZ|HK|{codes}) ?)"
    word = rf"(?<![A-Za-zÀ-ӿ])(?:{codes}|{cased}|(?i:{others}))(?![A-Za-zÀ-ӿ])\.?"
    firsts = re.escape("".join(sorted({case(each[0]) for each in signs for case in (str.lower, str.upper)})))
    # The look at the first character spares most places of a text all that follows.
    return rf"(?=[A-Z{SYMBOLS}{firsts}])(?:(?:{country})?{_SYMBOL}(?:(?:US|CA|AU)\b)?|{unspaced}|{word})"


SIGN = f"(?:{_sign_pattern()})"
_SIGN = re.compile(SIGN)


def first_sign(text: str) -> str:
    """The first currency in a text, as written, or else nothing.

    >>> first_sign("from 150 KWD"), first_sign("150 km")
    ('KWD', '')
    """
    return sign[0] if (sign := _SIGN.search(text)) else ""


def without_signs(text: str) -> str:
    """
    >>> without_signs("US$ 12.50")
    '12.50'
    """
    return _SIGN.sub("", text).strip()


@lru_cache(maxsize=2**12)
def is_sign(text: str) -> bool:
    """Whether the whole text may be a currency. Case can matter.

    >>> is_sign("Ft"), is_sign("ft"), is_sign("KR.")
    (True, False, True)
    """
    return _SIGN.fullmatch(text) is not None


def is_sign_in(text: str, locale: Locale | None) -> bool:
    """Whether it is surely one on a page in this language. A code such as `ALL` is so only at home.

    >>> is_sign_in("Ft", Locale("hu")), is_sign_in("Ft", Locale("en")), is_sign_in("PHP", Locale("en", "PH"))
    (True, False, True)
    """
    if home := _TABLE["homes"].get(text):
        return locale is not None and locale.language == home
    return is_sign(text) or bool(
        locale and locale.territory and text in get_territory_currencies(locale.territory)
    )


def code_of(sign: str, language: str | None) -> str | None:
    """The ISO code, where it is certain. Many countries write `$`, whatever language a page declares.

    >>> code_of("zł", None), code_of("kr.", "da"), code_of("$", "en-US")
    ('PLN', 'DKK', None)
    """
    sign = sign.replace(" ", "").rstrip(".").casefold()
    if code := _CODE_OF.get(sign) or (sign[:1] == "$" and _CODE_OF.get(f"{sign[1:]}$")):
        return code
    if sign in _SHARED:
        tag = (language or "").lower().replace("_", "-")
        return _SHARED[sign].get(tag) or _SHARED[sign].get(tag.partition("-")[0])
    code = sign.rstrip("$").upper()
    return code if len(code) == 3 and _is_iso_code(code) else None


_is_iso_code = lru_cache(maxsize=2**8)(is_iso_code)


def decimals_of(code: str | None) -> int:
    """How many decimals prices in a currency have.

    >>> decimals_of("JPY"), decimals_of("IDR"), decimals_of("KWD"), decimals_of(None)
    (0, 0, 3, 2)
    """
    return get_currency_precision(code) if code else 2


def usual_thousands_mark(currency: str) -> str | None:
    """For a code or a sign, where the page's language does not say.

    >>> usual_thousands_mark("EUR"), usual_thousands_mark("$"), usual_thousands_mark("CHF")
    ('.', ',', None)
    """
    return next((mark for mark, named in _THOUSANDS.items() if currency in named.split()), None)


def has_own_sign(code: str | None) -> bool:
    """
    >>> has_own_sign("GBP"), has_own_sign("GIP")
    (True, False)
    """
    return code in _TABLE["signs"] and code != "EGP"  # It also borrows the pound's.


def may_stand_for(sign: str, code: str) -> bool:
    """Whether a sign that several currencies share can be this one's.

    >>> may_stand_for("$", "CAD"), may_stand_for("$", "EUR"), may_stand_for("kr", "SEK")
    (True, False, True)
    """
    own = _TABLE["signs"].get(code, "")
    if local := _SHARED.get(sign.rstrip(".").casefold()):
        return code in local.values()
    if "$" in sign and any(code in each.values() for each in _SHARED.values()):
        return "$" in own
    return not sign or not own or ("$" in sign) == ("$" in own)
