"""Decides whether a column is of numbers, and how their marks are meant. `values/amounts.py` reads each."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from babel import Locale

from melva_core.datasets.types.model import TEXT, ColumnType, Hints, Kind, Reading, TypeSettings
from melva_core.datasets.types.profile import (
    ARABIC_DECIMAL_MARK,
    TextColumn,
    TextShape,
    literal,
    near_miss,
    shown,
)
from melva_core.values import locales
from melva_core.values.amounts import TRAILING_MINUS, TRIANGLES, Amount, read_amount, read_review_count
from melva_core.values.currencies import code_of, decimals_of
from melva_core.values.money import decimal_mark_of
from melva_core.values.numbers import readings

_BIGINT_DIGITS = 18
_DECIMAL_DIGITS = 38
_SUFFIXES = {"money": "_currency", "quantity": "_unit"}

Amounts = dict[TextShape, Amount]


def _amounts(column: TextColumn, locale: Locale | None) -> Amounts:
    # A rating is known by its very digits, which the form has not.
    reader = read_review_count if column.counts_reviews else read_amount
    read = ((s, reader(s.form, locale) or (s.form and reader(s.plain, locale))) for s in column.shapes)
    amounts = {shape: amount for shape, amount in read if amount and amount.marks}
    # A leading zero shows a code or a time.
    amounts = {shape: amount for shape, amount in amounts.items() if not re.match("0[09]", amount.figure)}
    lettered = {shape: a for shape, a in amounts.items() if a.kind == "decimal" and _is_letter(a.scale)}
    if column.counts_reviews or _are_counts(lettered):
        return amounts
    return {s: a for s, a in amounts.items() if s not in lettered}


def _are_counts(lettered: Amounts) -> bool:
    """Whether their letters are scales, unlike those of a 10K run, flat 12B, 512B, 273.15 K and 0.5M."""
    wholes = {amount.scale.upper() for amount in lettered.values() if amount.figure.isdecimal()}
    if "B" in wholes or any(" " in shape.form or shape.form[0] == "0" for shape in lettered):
        return False
    return wholes >= {"K", "M"} or any(not amount.figure.isdecimal() for amount in lettered.values())


def _is_letter(text: str) -> bool:
    return re.fullmatch("[A-Za-z]", text) is not None


def read_numbers(
    column: TextColumn, locale: Locale | None, settings: TypeSettings, peers: Hints
) -> ColumnType | None:
    if any(re.fullmatch("09+", shape.form) for shape in column.shapes):
        return ColumnType()  # One leading zero shows that they are all codes.
    amounts = _amounts(column, locale)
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
    typed = _choose_mark(column, amounts, kind, locale, settings, peers)
    is_no_range = typed.has_misfits and not column.is_partial  # Such as scores, or feet and inches.
    return ColumnType() if is_no_range else typed


def keep_numbers(
    column: TextColumn, reading: Reading, locale: Locale | None, settings: TypeSettings, peers: Hints
) -> ColumnType:
    """Reads the values that are exactly such numbers. Nothing is rounded, and no value changes the mark."""
    kind: Kind = "decimal" if reading.kind == "integer" else reading.kind
    amounts = {shape: amount for shape, amount in _amounts(column, locale).items() if _fits(amount, kind)}
    mark, is_ambiguous, doubt = settings.decimal_mark or reading.convention, False, None
    if mark is None and _separators(amounts):
        chosen = _choose_mark(column.only(amounts), amounts, kind, locale, settings, peers)
        mark, is_ambiguous, doubt = chosen.convention, chosen.ambiguous, chosen.doubt
    amounts = {s: a for s, a in amounts.items() if (mark in a.marks if mark else not _separators({s: a}))}
    sql_type = "BIGINT" if reading.kind == "integer" else reading.sql_type
    if sql_type is None:  # A contract has named the kind, and later values may well have cents.
        sql_type = _sql_type(amounts, mark or ".", least_scale=2) or f"DECIMAL({_DECIMAL_DIGITS}, 2)"
    precision, scale = map(int, re.findall(r"\d+", sql_type) or (_BIGINT_DIGITS, 0))
    sizes = {shape: _size(amount, mark or ".") for shape, amount in amounts.items()}
    amounts = {s: a for s, a in amounts.items() if sizes[s][0] <= precision - scale and sizes[s][1] <= scale}
    convention = mark if _separators(amounts) else reading.convention
    return replace(
        _typed(column.only(amounts), amounts, kind, mark or ".", sql_type),
        kind=reading.kind,
        doubt=doubt,
        proves=Hints(frozenset([convention] if convention and not is_ambiguous else [])),
        ambiguous=is_ambiguous,
        convention=convention,
    )


def _ends(amount: Amount) -> list[Amount]:
    return [amount, amount.high] if amount.high else [amount]


def _digits(amount: Amount) -> str:
    """Its figure without the dash that may stand for its cents."""
    return re.sub(r"[.,:]-+$", "", amount.figure)


def _separators(amounts: Amounts) -> set[str]:
    return {
        mark for amount in amounts.values() for end in _ends(amount) for mark in ".," if mark in _digits(end)
    }


def _doubtful_signs(amounts: Amounts) -> str | None:
    signs = {amount.sign for amount in amounts.values()}
    if signs == {"("}:
        return "every value is in brackets"
    if signs == {TRAILING_MINUS}:
        return "every value ends in a dash"
    if "(" in signs and all(shape.form.strip("()") == "9999" for shape in amounts):
        return "what may be a year is in brackets"
    return "a value has △ where others have ▲" if signs >= TRIANGLES.keys() else None


def _lettered(amounts: Amounts) -> list[str]:
    """Returns the values that end in a lone letter, if all the others are bare and some are not 0."""
    lettered = [shape.example for shape, amount in amounts.items() if _is_letter(amount.beside)]
    bare = [amount.figure for amount in amounts.values() if not amount.beside]
    return lettered if set(bare) - {"0"} and len(lettered) + len(bare) == len(amounts) else []


def _commonest_kind(amounts: Amounts) -> Kind:
    counts: Counter[Kind] = Counter()
    for shape, amount in amounts.items():
        if amount.kind != "decimal":
            counts[amount.kind] += shape.count
    return counts.most_common(1)[0][0] if counts else "decimal"


def _fits(amount: Amount, kind: Kind) -> bool:
    """Whether it suits the column. A unit may be left out, but 0.5 among percentages could be 50%."""
    return amount.kind == kind or (amount.kind == "decimal" and (kind != "percent" or amount.figure == "0"))


def _are_identifiers(column: TextColumn) -> bool:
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
    column: TextColumn,
    amounts: Amounts,
    kind: Kind,
    locale: Locale | None,
    settings: TypeSettings,
    peers: Hints,
) -> ColumnType:
    separators = _separators(amounts)
    if not separators:
        return _fitted(column, amounts, kind, ".")

    def misfits(mark: str) -> list[str]:
        return [shape.example for shape, amount in amounts.items() if mark not in amount.marks]

    if stated := settings.decimal_mark:
        if misfits(stated):
            return ColumnType(doubt=f'decimal_mark = "{stated}" does not fit {shown(misfits(stated))}')
        return _fitted(column, amounts, kind, stated)
    possible = [mark for mark in ".," if not misfits(mark)]
    if not possible:
        examples = shown([misfits(",")[0], misfits(".")[0]])
        return ColumnType(doubt=f"the values use different decimal marks: {examples}")
    if len(possible) == 1:
        return replace(_fitted(column, amounts, kind, possible[0]), proves=Hints(frozenset(possible)))
    if column.ask(f"bool_or(contains({TEXT}, '{ARABIC_DECIMAL_MARK}'))")[0]:
        return _fitted(column, amounts, kind, ".")
    if mark := _suggested_mark(amounts, kind, locale, peers):
        return replace(_fitted(column, amounts, kind, mark), ambiguous=True)
    example = shown([next(s.example for s, amount in amounts.items() if separators & set(amount.figure))])
    doubt = f'{example} may have thousands or decimals: set decimal_mark to "." or ","'
    return ColumnType(doubt=doubt, ambiguous=True)


def _suggested_mark(amounts: Amounts, kind: Kind, locale: Locale | None, peers: Hints) -> str | None:
    """For values such as 1.320, what the other columns or else the language say, if that is credible."""
    separators = _separators(amounts)
    customary = locales.decimal_mark(locale, separators)
    has_thousands = any(map(_suggests_thousands, amounts.values()))
    if has_thousands and customary and customary not in separators:
        return customary
    mark, *others = peers.decimal_marks or [customary]
    if others:
        return None
    if mark and mark not in separators:  # It gives them no decimals.
        return mark
    if kind == "money" and not peers.decimal_marks:  # As for a price that stands alone.
        ends = (end for amount in amounts.values() for end in _ends(amount) if separators & set(_digits(end)))
        prices = (replace(end, beside=end.beside or _sign(amounts)).money for end in ends)
        mark, *others = {decimal_mark_of(price, str(locale) if locale else None) for price in prices}
        return None if others else mark
    # Ratings, sizes and numbered sections have a point in every language, so it outweighs little.
    is_weak = mark == "." and (customary == "," or (customary is None and kind == "money"))
    return None if has_thousands or is_weak else mark


def _sign(amounts: Amounts) -> str:
    return next(amount.beside for amount in amounts.values() if amount.beside)


def _suggests_thousands(amount: Amount) -> bool:
    """Whether it tells against three decimals in its column, as do 849, a price of €99, and Rp 15.000."""
    is_whole = amount.figure in ("9", "99") or decimals_of(code_of(amount.beside, None)) == 0
    return not amount.exponent and (amount.figure == "999" or (amount.kind == "money" and is_whole))


def _fitted(column: TextColumn, amounts: Amounts, kind: Kind, mark: str) -> ColumnType:
    """With the type that holds them all."""
    if (sql_type := _sql_type(amounts, mark)) is None:
        longest = max(amounts, key=lambda shape: len(amounts[shape].figure))
        return ColumnType(doubt=f"{shown([longest.example])} has too many digits for an exact number")
    typed = _typed(column, amounts, kind, mark, sql_type)
    return replace(typed, kind="integer" if kind == "decimal" and sql_type == "BIGINT" else kind)


def _size(amount: Amount, mark: str) -> tuple[int, int]:
    """The most digits that its ends have before the decimal mark, and after it."""
    parts = [(readings(end.figure)[mark].partition("."), end.exponent) for end in _ends(amount)]
    wholes = (len(whole.lstrip("0")) + exponent for (whole, _, _), exponent in parts)
    return max(wholes), max(0, *(len(fraction) - exponent for (_, _, fraction), exponent in parts))


def _sql_type(amounts: Amounts, mark: str, least_scale: int = 0) -> str | None:
    """The type that holds them all exactly, if one does."""
    wholes, scales = zip((0, least_scale), *(_size(amount, mark) for amount in amounts.values()), strict=True)
    scale, width = max(scales), max(wholes) + max(scales)
    if width > (_DECIMAL_DIGITS if scale else _BIGINT_DIGITS):
        return None
    precision = _BIGINT_DIGITS if width <= _BIGINT_DIGITS else _DECIMAL_DIGITS
    return f"DECIMAL({precision},{scale})" if scale else "BIGINT"


def _typed(column: TextColumn, amounts: Amounts, kind: Kind, mark: str, sql_type: str) -> ColumnType:
    """SQL that cuts from each value what the reader has found in its shape."""

    def digits(shape: TextShape, amount: Amount) -> str:
        around = len(shape.form) - len(_digits(amount))
        cut = f"substr({column.text}, {amount.start + 1}, length({column.text}) - {around})"
        number = f"replace(regexp_replace({cut}, '[^0-9{mark}]', '', 'g'), ',', '.')"
        minus, scale = (
            "'-' || " * (amount.sign not in ("", "+")),
            f" || 'e{amount.exponent}'" * bool(amount.exponent),
        )
        return minus + number + scale

    def said(text_of: Callable[[Amount], str | None]) -> str:
        return column.by_shape({s: literal(text) for s, a in amounts.items() if (text := text_of(a))})

    if (
        all(re.fullmatch(r"-?[09]+(?:\.9+)?", shape.form) for shape in amounts)
        and mark == "."
        and not column.is_partial
    ):
        # Plain numbers are the commonest, and need no more than setting the null markers aside.
        number = f"regexp_extract({column.text}, '^-?[0-9][0-9.]*$')"
    else:
        number = column.by_shape({shape: digits(shape, amount) for shape, amount in amounts.items()})
    templates, has_misfits = {"": f"TRY_CAST({number} AS {sql_type})"}, column.is_partial
    if kind in _SUFFIXES:
        templates[_SUFFIXES[kind]] = said(lambda amount: amount.beside)
    if highs := {shape: digits(shape, amount.high) for shape, amount in amounts.items() if amount.high}:
        low, high = templates[""], f"TRY_CAST({column.by_shape(highs)} AS {sql_type})"
        templates |= {"": f"if({high} < {low}, NULL, {low})", "_max": f"if({high} < {low}, NULL, {high})"}
        has_misfits |= bool(column.ask(f"bool_or({high} < {low})")[0])
    if any(amount.period for amount in amounts.values()):
        templates["_period"] = said(lambda amount: amount.period)
    convention = mark if _separators(amounts) else None
    return ColumnType(kind, tuple(templates.items()), convention=convention, has_misfits=has_misfits)
