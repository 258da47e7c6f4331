"""Recognises the unit after a number."""

from functools import lru_cache

from babel import Locale
from babel.units import format_unit

from melva_core.values.locales import ENGLISH


def _set(names: str) -> frozenset[str]:
    return frozenset(names.split())


# Not K, M, B or T, which are scales as often as not.
_LETTERS = _set('m g l L t s h V W A J N ° " ″ ′ ‰')
_SYMBOLS = _set("""
    mm cm km µm μm nm in ft yd yds mi nmi mg µg μg mcg kg lb lbs oz ml cl dl cc gal qt tsp tbsp ha
    mm² cm² m² km² ft² mi² cm³ m³ mm2 cm2 m2 km2 cm3 m3 sqft sqm ms µs μs ns sec secs min mins hr hrs yr yrs
    km/h kph mph m/s kn knots rpm mpg hz khz mhz ghz kw mw gw wh kwh mwh gwh hp bhp ps kv mv ma mah ah
    kj mj cal kcal pa hpa kpa mpa bar mbar psi db °c °f ℃ ℉ kb mb gb tb kib mib gib tib bit bits
    kbps mbps gbps kbit/s mbit/s gbit/s mb/s gb/s px dpi ppi mp fps lm lux ppm iu pcs pts
    pixel pixels megapixel megapixels metre metres kilometre kilometres litre litres tonne tonnes
""") | {"sq ft", "sq mi", "sq km", "fl oz"}
_NAMED_UNITS = _set("""
    length-millimeter length-centimeter length-meter length-kilometer length-inch length-foot length-yard
    length-mile mass-milligram mass-gram mass-kilogram mass-ton mass-ounce mass-pound volume-milliliter
    volume-liter volume-gallon volume-cup volume-teaspoon volume-tablespoon area-square-meter
    area-square-kilometer area-hectare area-acre duration-second duration-minute duration-hour duration-day
    duration-week duration-month duration-year speed-kilometer-per-hour power-watt power-kilowatt
    electric-volt energy-calorie energy-kilocalorie digital-byte digital-megabyte digital-gigabyte
""")
# After a number these name a year, a month or a day more often than they count them.
_CALENDAR_WORDS = _set("年 月 日 년 월 일 г р")


def is_unit(text: str, locale: Locale | None) -> bool:
    """Whether it is a unit's symbol, or its name in English or in the page's language.

    >>> is_unit("lbs.", None), is_unit("Stunden", Locale("de")), is_unit("Audi", None)
    (True, True, False)
    """
    if not (name := text.removesuffix(".")):
        return False
    if name in _LETTERS or name.lower() in _SYMBOLS:
        return True
    if text == "г":  # Grams. With a full stop, it is the year.
        return True
    if len(name) == 1 and name.isascii():
        return False
    return any(name.lower() in _unit_names(source) for source in (ENGLISH, locale or ENGLISH))


@lru_cache(maxsize=256)
def _unit_names(locale: Locale) -> frozenset[str]:
    written = (
        format_unit(amount, unit, length, locale=locale)
        for unit in _NAMED_UNITS
        for length in ("long", "short")
        for amount in (1, 2, 5)  # These reach the plural forms of most languages.
    )
    names = (" ".join(text[1:].lower().split()).removesuffix(".") for text in written if text[0].isdigit())
    return frozenset(names) - _CALENDAR_WORDS
