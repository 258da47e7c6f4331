"""Recognises columns of numbers, each with its sign and any percent sign, currency or unit."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from babel import Locale

from melva_core.datasets.types.model import TEXT, ColumnType, Hints, Kind, Reading, TypeSettings
from melva_core.datasets.types.profile import ARABIC_DECIMAL_MARK, Column, Shape, literal, near_miss, shown
from melva_core.datasets.types.units import is_currency, is_unit, is_whole_currency
from melva_core.extract import languages
from melva_core.extract.price_words import split_from

# Python matches this against shapes and DuckDB against values, so it keeps to what both engines share.
_PATTERN = (
    r"^([-+(△▲]?) ?([A-Za-z]+\.|[^-+(△▲0-9 .,]+)? ?([-+(△▲]?) ?"
    r"([0-9]+(?:[., '][0-9]+)*|[.,][0-9]+)(?:[.,:]--?)?([)-]?) ?([^0-9() ][^()]*)?(\)?)$"
)
_BEFORE, _DIGITS, _AFTER = 2, 4, 6
_AMOUNT = re.compile(_PATTERN)
# The shapes of a number by its decimal mark: ungrouped, in groups of three, or in Indian groups.
_GRAMMARS = {
    ".": re.compile(r"(?:0|9*|9{1,3}([, '])999(?:\1[9]99)*|99?(?:,99)+,999)(?:\.[09]+)?"),
    ",": re.compile(r"(?:0|9*|9{1,3}([. '])999(?:\1[9]99)*)(?:,[09]+)?"),
}

# The languages in which a triangle is a minus. Elsewhere it marks a rise.
_TRIANGLES = {"△": ("ja", "ko"), "▲": ("ja",)}
_TRAILING_MINUS = "9-"

_BIGINT_DIGITS = 18
_DECIMAL_DIGITS = 38
_SUFFIXES = {"money": "_currency", "quantity": "_unit"}


@dataclass(frozen=True)
class Amount:
    kind: Kind  # "decimal" for any bare number.
    sign: str
    digits: str
    marks: frozenset[str]  # The decimal marks with which the digits are a number.
    beside: str  # Its currency or unit.
    wording: tuple[str, str] = ("", "")  # What says "from" before a price, and after it.


def _parse_amount(form: str, locale: Locale | None) -> Amount | None:
    if (amount := _parse_bare(form, locale)) or not re.search("[09]", form):
        return amount
    lead, rest, trail = split_from(form)
    price = _parse_bare(rest, locale) if lead or trail else None
    is_price = price and price.kind == "money" and not price.sign
    return replace(price, wording=(lead, trail)) if price and is_price else None


def _parse_bare(form: str, locale: Locale | None) -> Amount | None:
    match = _AMOUNT.fullmatch(form)
    if not match:
        return None
    outer, before, inner, digits, closed, after, closed_late = match.groups("")
    sign = outer + inner
    if after.endswith("*") and is_currency(unstarred := after.rstrip(" *"), locale):
        after = unstarred  # Beyond the currency, a star cannot be part of the number.
    # Without decimals it may be an open range, as in 2010-, or close a price, as in ¥1,000-.
    if closed == "-" and not sign and re.search("[.,][09]{2}$", digits):
        sign, closed = _TRAILING_MINUS, ""
    elif len(sign) > 1:
        return None
    if closed + closed_late != (")" if sign == "(" else ""):
        return None
    if sign in _TRIANGLES and (locale is None or locale.language not in _TRIANGLES[sign]):
        return None
    kind = _kind(before, after, locale)
    marks = frozenset(mark for mark, grammar in _GRAMMARS.items() if grammar.fullmatch(digits))
    if kind is None or not marks or _is_a_name(form):
        return None
    if kind == "money" and re.search("-[.,][09]", form):  # In Fr. -.50 and -,99 € the dash is a nought.
        return None
    return Amount(kind, sign, digits, marks, before or after)


def _kind(before: str, after: str, locale: Locale | None) -> Kind | None:
    if before and after:
        return None
    beside = before or after
    if not beside:
        return "decimal"
    if beside == "%":
        return "percent"
    if is_currency(beside, locale):
        return "money"
    return "quantity" if after and is_unit(after, locale) else None


def _is_a_name(form: str) -> bool:
    """Whether it is a name with digits: a seat 12A, the 1990s, a model CAD100 or RS-232."""
    return re.fullmatch(r"9+[AJN]|9999s|[A-Z]{2,3}-?9+", form) is not None


Amounts = dict[Shape, Amount]


def read_numbers(
    column: Column, locale: Locale | None, settings: TypeSettings, peers: Hints
) -> ColumnType | None:
    if any(re.fullmatch("09+", shape.form) for shape in column.shapes):
        return ColumnType()  # One leading zero shows that they are all codes.
    amounts = {shape: amount for shape in column.shapes if (amount := _parse_amount(shape.form, locale))}
    kind = _commonest_kind(amounts)
    amounts = {shape: amount for shape, amount in amounts.items() if _fits(amount, kind)}
    if len(amounts) < len(column.shapes):
        return near_miss(column, amounts.get, "numbers")
    if _are_identifiers(column):
        return ColumnType()
    if signs := _doubtful_signs(amounts):
        return ColumnType(doubt=f"{signs}, which need not mean that it is negative")
    if kind == "quantity" and (lettered := _lettered(amounts)):
        return ColumnType(doubt=f"the letter in {shown(lettered)} may be a footnote and not a unit")
    return _choose_mark(column, amounts, kind, locale, settings, peers)


def keep_numbers(
    column: Column, reading: Reading, locale: Locale | None, settings: TypeSettings, peers: Hints
) -> ColumnType:
    """Reads the values that are exactly such numbers. Nothing is rounded, and no value changes the mark."""
    kind: Kind = "decimal" if reading.kind == "integer" else reading.kind
    parsed = ((shape, _parse_amount(shape.form, locale)) for shape in column.shapes)
    amounts = {shape: amount for shape, amount in parsed if amount and _fits(amount, kind)}
    mark, is_ambiguous, doubt = settings.decimal_mark or reading.convention, False, None
    if mark is None and _separators(amounts):
        chosen = _choose_mark(column.only(amounts), amounts, kind, locale, settings, peers)
        mark, is_ambiguous, doubt = chosen.convention, chosen.ambiguous, chosen.doubt
    marks = {mark} if mark else {".", ","}
    amounts = {
        shape: amount
        for shape, amount in amounts.items()
        if marks <= amount.marks and (mark or not _separators({shape: amount}))
    }
    sql_type = "BIGINT" if reading.kind == "integer" else reading.sql_type
    if sql_type is None:  # A contract has named the kind, and later values may well have cents.
        sql_type = _sql_type(amounts, mark or ".", least_scale=2) or f"DECIMAL({_DECIMAL_DIGITS}, 2)"
    precision, scale = map(int, re.findall(r"\d+", sql_type) or (_BIGINT_DIGITS, 0))
    sizes = {shape: _size(amount, mark or ".") for shape, amount in amounts.items()}
    amounts = {s: a for s, a in amounts.items() if sizes[s][0] <= precision - scale and sizes[s][1] <= scale}
    column = column.only(amounts)
    convention = mark if _separators(amounts) else reading.convention
    return ColumnType(
        reading.kind,
        _templates(column, amounts, kind, mark or ".", sql_type),
        doubt=doubt,
        proves=Hints(frozenset([convention] if convention and not is_ambiguous else [])),
        ambiguous=is_ambiguous,
        convention=convention,
        has_misfits=column.is_partial,
    )


def _separators(amounts: Amounts) -> set[str]:
    return {mark for amount in amounts.values() for mark in ".," if mark in amount.digits}


def _doubtful_signs(amounts: Amounts) -> str | None:
    signs = {amount.sign for amount in amounts.values()}
    if signs == {"("}:
        return "every value is in brackets"
    if signs == {_TRAILING_MINUS}:
        return "every value ends in a dash"
    if "(" in signs and all(shape.form.strip("()") == "9999" for shape in amounts):
        return "what may be a year is in brackets"
    return "a value has △ where others have ▲" if signs >= _TRIANGLES.keys() else None


def _lettered(amounts: Amounts) -> list[str]:
    """Returns the values that end in a lone letter, if all the others are bare and some are not 0."""
    lettered = [shape.example for shape, amount in amounts.items() if re.fullmatch("[A-Za-z]", amount.beside)]
    bare = [amount.digits for amount in amounts.values() if not amount.beside]
    return lettered if set(bare) - {"0"} and len(lettered) + len(bare) == len(amounts) else []


def _commonest_kind(amounts: Amounts) -> Kind:
    counts: Counter[Kind] = Counter()
    for shape, amount in amounts.items():
        if amount.kind != "decimal":
            counts[amount.kind] += shape.count
    return counts.most_common(1)[0][0] if counts else "decimal"


def _fits(amount: Amount, kind: Kind) -> bool:
    """Whether it suits the column. A unit may be left out, but 0.5 among percentages could be 50%."""
    return amount.kind == kind or (amount.kind == "decimal" and (kind != "percent" or amount.digits == "0"))


def _are_identifiers(column: Column) -> bool:
    """Whether they are phone numbers, ISBNs, versions (3.9 beside 3.10), IP addresses or decades."""

    def all_are(pattern: str) -> bool:
        return all(re.fullmatch(pattern, shape.form) for shape in column.shapes)

    def every_value(pattern: str) -> bool:
        return bool(column.ask(f"bool_and(regexp_full_match({column.text}, '{pattern}'))")[0])

    if all_are(r"9{10,}|999 999 999|\+(?:9 ?){9,}"):
        return True
    if all_are(r"9{1,3}(?:\.999){3}"):
        return every_value(r"(?:(?:[01]?\d?\d|2[0-4]\d|25[0-5])\.?){4}")
    if all_are("99s"):
        return every_value(r"\d0s")
    if all_are(r"[09]+(?:\.99?)?") and {"9", "99"} <= {s.form.partition(".")[2] for s in column.shapes}:
        major, minor = (f"split_part({column.text}, '.', {part})" for part in (1, 2))
        tens, ones = (f"list({major}) FILTER ({test})" for test in (f"{minor} = '10'", f"len({minor}) = 1"))
        return bool(column.ask(f"list_has_any({tens}, {ones})")[0])
    return False


def _choose_mark(
    column: Column, amounts: Amounts, kind: Kind, locale: Locale | None, settings: TypeSettings, peers: Hints
) -> ColumnType:
    separators = _separators(amounts)
    if not separators:
        return _typed(column, amounts, kind, ".")

    def misfits(mark: str) -> list[str]:
        return [shape.example for shape, amount in amounts.items() if mark not in amount.marks]

    if stated := settings.decimal_mark:
        if misfits(stated):
            return ColumnType(doubt=f'decimal_mark = "{stated}" does not fit {shown(misfits(stated))}')
        return _typed(column, amounts, kind, stated)
    possible = [mark for mark in ".," if not misfits(mark)]
    if not possible:
        examples = shown([misfits(",")[0], misfits(".")[0]])
        return ColumnType(doubt=f"the values use different decimal marks: {examples}")
    if len(possible) == 1:
        return replace(_typed(column, amounts, kind, possible[0]), proves=Hints(frozenset(possible)))
    if column.ask(f"bool_or(contains({TEXT}, '{ARABIC_DECIMAL_MARK}'))")[0]:
        return _typed(column, amounts, kind, ".")
    if mark := _suggested_mark(amounts, kind, locale, peers):
        return replace(_typed(column, amounts, kind, mark), ambiguous=True)
    example = shown([next(s.example for s, amount in amounts.items() if separators & set(amount.digits))])
    doubt = f'{example} may have thousands or decimals: set decimal_mark to "." or ","'
    return ColumnType(doubt=doubt, ambiguous=True)


def _suggested_mark(amounts: Amounts, kind: Kind, locale: Locale | None, peers: Hints) -> str | None:
    """For values such as 1.320, what the other columns or else the language say, if that is credible."""
    separators = _separators(amounts)
    customary = languages.decimal_mark(locale, separators)
    has_thousands = any(map(_suggests_thousands, amounts.values()))
    if has_thousands and customary and customary not in separators:
        return customary
    mark, *others = peers.decimal_marks or [customary]
    if others:
        return None
    if mark not in separators:  # It gives them no decimals.
        return mark
    # Ratings, sizes and numbered sections have a point in every language, so it outweighs little.
    is_weak = mark == "." and (customary == "," or (customary is None and kind == "money"))
    return None if has_thousands or is_weak else mark


def _suggests_thousands(amount: Amount) -> bool:
    """Whether it tells against three decimals in its column, as do 849, a price of €99, and Rp 15.000."""
    is_price = amount.kind == "money" and (amount.digits in ("9", "99") or is_whole_currency(amount.beside))
    return is_price or amount.digits == "999"


def _typed(column: Column, amounts: Amounts, kind: Kind, mark: str) -> ColumnType:
    sql_type = _sql_type(amounts, mark)
    if sql_type is None:
        longest = max(amounts, key=lambda shape: len(amounts[shape].digits))
        return ColumnType(doubt=f"{shown([longest.example])} has too many digits for an exact number")
    return ColumnType(
        "integer" if kind == "decimal" and sql_type == "BIGINT" else kind,
        _templates(column, amounts, kind, mark, sql_type),
        convention=mark if _separators(amounts) else None,
    )


def _size(amount: Amount, mark: str) -> tuple[int, int]:
    """The number of its digits before the decimal mark, and after it."""
    whole, _, fraction = amount.digits.partition(mark)
    return whole.count("9"), len(fraction)


def _sql_type(amounts: Amounts, mark: str, least_scale: int = 0) -> str | None:
    """The type that holds them all exactly, if one does."""
    wholes, scales = zip((0, least_scale), *(_size(amount, mark) for amount in amounts.values()), strict=True)
    scale, width = max(scales), max(wholes) + max(scales)
    if width > (_DECIMAL_DIGITS if scale else _BIGINT_DIGITS):
        return None
    precision = _BIGINT_DIGITS if width <= _BIGINT_DIGITS else _DECIMAL_DIGITS
    return f"DECIMAL({precision},{scale})" if scale else "BIGINT"


def _templates(
    column: Column, amounts: Amounts, kind: Kind, mark: str, sql_type: str
) -> tuple[tuple[str, str], ...]:
    text = _without_wording(column.text, amounts)

    def part(group: int) -> str:
        return f"regexp_extract({text}, {literal(_PATTERN)}, {group})"

    if all(re.fullmatch(r"-?[09]+(?:\.9+)?", shape.form) for shape in amounts) and mark == ".":
        # Plain numbers are the commonest, and need no more than setting the null markers aside.
        number = f"regexp_extract({column.text}, '^-?[0-9][0-9.]*$')"
    else:
        number = f"replace(regexp_replace({part(_DIGITS)}, '[^0-9{mark}]', '', 'g'), ',', '.')"
        if any(amount.sign not in ("", "+") for amount in amounts.values()):
            negative = f"regexp_matches({text}, '^[^0-9]*[-(△▲][^0-9]*[0-9]|[0-9]-')"
            number = f"CASE WHEN {negative} THEN '-' ELSE '' END || {number}"
    templates = [("", f"TRY_CAST({number} AS {sql_type})")]
    if kind in _SUFFIXES:
        templates.append((_SUFFIXES[kind], f"nullif({part(_BEFORE)} || rtrim({part(_AFTER)}, ' *'), '')"))
    return tuple(templates)


def _without_wording(text: str, amounts: Amounts) -> str:
    """A template for the text without the words for "from" that these prices have."""
    for side, anchored in enumerate(("^(?:{})", "(?:{})$")):
        if said := {amount.wording[side] for amount in amounts.values()} - {""}:
            longest_first = sorted(said, key=lambda each: (-len(each), each))
            pattern = anchored.format("|".join(map(re.escape, longest_first)))
            text = f"regexp_replace({text}, {literal(pattern)}, '')"
    return text
