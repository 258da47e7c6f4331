"""Tells total rows from data, by their wording, arithmetic and markup. All of it is SQL over `staged`."""

from collections.abc import Iterable, Sequence

from melva_core.values.lexicon import listed


def _either(key: str) -> str:
    return "|".join(listed(key))


_PREFIX = ".{0,20}"
_CERTAIN = (
    f"{_either('total.certain')}|{_PREFIX}(?:{'|'.join(' ?'.join(each) for each in listed('total.ending'))})"
)
_LIKELY, _POSSIBLE, _STATISTIC = map(_either, ("total.likely", "total.possible", "total.statistic"))
_WORDS = f"{_CERTAIN}|{_LIKELY}"
_SECTION = "(.* / )?"  # A row's label may begin with that of its section.
_PHRASE = rf"{_SECTION}({_WORDS}|{_POSSIBLE})([\s,:(].*)?|.*[\s(]({_WORDS})\)?"
_LABEL_COLUMNS = 3
_SUMMED_COLUMNS = 6
_NESTING = 4  # A total may cover this many sections, each with a subtotal.
_ROUNDING = 0.005


def mentions_total(fields: int) -> str:
    """Returns SQL for a first test, which takes far less time to compile than `wording`."""
    texts = ", ".join(f"c{n}" for n in range(min(fields, _LABEL_COLUMNS)))
    return f"regexp_matches(concat({texts}), '(?i){_WORDS.replace(_PREFIX, '')}|{_POSSIBLE}')"


def wording(fields: int) -> str:
    """Returns SQL for the text that calls a row a total, if it has one."""
    cases = []
    for n in range(min(fields, _LABEL_COLUMNS)):
        is_first = " AND ".join(f"coalesce(c{before}, '-') IN ('-', '–', '—')" for before in range(n))
        cases.append(
            f"WHEN {is_first or 'true'} AND regexp_full_match(c{n}, '(?i)({_PHRASE})[:.*]*') THEN c{n}"
        )
        if n:  # Beside the name of its group, only the bare word counts.
            cases.append(f"WHEN regexp_full_match(c{n}, '(?i)({_WORDS})[:.*]*') THEN c{n}")
    return f"CASE {' '.join(cases)} END"


def further_summaries() -> str:
    """Returns a query for the rows of `staged` that go on summing up a list of years or numbers.

    They end the table after its total, and are named in words, as "2 seasons" is after "Career".
    """
    return rf"""
        WITH totals AS (
            SELECT member, min(record_index) AS total FROM staged
            WHERE regexp_full_match(wording, '(?i)({_WORDS})[:.*]*') AND wording = c0 GROUP BY member
        ), marked AS (
            SELECT staged.rowid AS place, member, record_index, total,
                   coalesce(regexp_matches(c0, '\pL') AND NOT regexp_matches(c0, '\d{{4}}'), false) AS worded,
                   coalesce(regexp_matches(c0, '^\d\PL*$'), false) AS numbered
            FROM staged JOIN totals USING (member)
        )
        SELECT place FROM marked WINDOW whole AS (PARTITION BY member)
        QUALIFY record_index > total AND count(*) FILTER (record_index < total) OVER whole >= 2
            AND bool_and(if(record_index < total, numbered, worded)) OVER whole"""


def named_footers() -> str:
    """Returns a query for the footer rows of `staged` whose first text is a summary's name, not a value."""
    return rf"""
        SELECT rowid FROM staged WHERE footer IS NOT NULL AND wording IS NULL AND (
            regexp_matches(c0, '(?i)(^|\PL)({_STATISTIC})(\PL|$)')
            OR footer = 'distinct' AND regexp_matches(c0, '\pL') AND (
                NOT regexp_matches(c0, '\d')
                OR member NOT IN (SELECT member FROM staged
                                  WHERE footer IS NULL AND regexp_matches(c0, '\pL'))
            ))"""


def footer_totals(numbers: Sequence[str]) -> str:
    """Returns a query for the footer rows of `typed` that sum up the body, and those that follow them.

    A row that only looks like one more record must show it by its name or its figures.
    """
    values = [f"{number}::DOUBLE" for number in numbers[-_SUMMED_COLUMNS:]]

    def of_body(aggregate: str, value: str) -> str:
        return f"{aggregate}({value}) FILTER (footer IS NULL AND wording IS NULL) OVER whole"

    sums_up = _count(
        f"""{of_body("count", v)} > 1 AND {v} <> 0 AND (
            abs({v} - {of_body("sum", v)}) <= {_ROUNDING} * abs({v})
            OR abs({v} - {of_body("avg", v)}) <= {_ROUNDING} * abs({v})
            OR {of_body("count", v)} > 2 AND {of_body("min", v)} >= 0 AND {v} > {of_body("sum", v)})"""
        for v in values
    )
    filled = _count(f"{v} <> 0" for v in values)
    return f"""
        SELECT member, record_index FROM (
            SELECT member, record_index, footer,
                   footer = 'distinct' OR wording IS NOT NULL OR 2 * {sums_up} > {filled} AS is_summary
            FROM typed WHERE member IN (SELECT member FROM typed WHERE footer IS NOT NULL)
            WINDOW whole AS (PARTITION BY member))
        WHERE footer IS NOT NULL
        QUALIFY bool_or(is_summary) OVER (PARTITION BY member ORDER BY record_index)"""


def unworded_totals(numbers: Sequence[str], texts: Sequence[str]) -> str:
    """Returns a query for the last rows in `typed` that only their exact sums show to be totals."""
    values = [f"{number}::DOUBLE" for number in numbers[-_SUMMED_COLUMNS:]]
    sums = "".join(f", sum({v}) FILTER (wording IS NULL) AS sum{n}" for n, v in enumerate(values))
    # Each sum includes the row itself.
    exact = _count(f"{v} <> 0 AND abs(sum{n} - 2 * {v}) <= 1e-9 * abs({v})" for n, v in enumerate(values))
    return f"""
        SELECT member, record_index FROM typed JOIN (
            SELECT member, max(record_index) AS record_index {sums} FROM typed
            GROUP BY member HAVING count(*) > 3) USING (member, record_index)
        WHERE wording IS NULL AND 2 * {exact} > {_count(f"{v} <> 0" for v in values)}
            AND ({exact} >= 2 OR {_described(texts)} = 0 AND {bool(texts)})"""


def worded_totals(numbers: Sequence[str], texts: Sequence[str]) -> str:
    """Returns a query for the totals among the rows of `typed` with a wording, given its columns."""
    numbers = numbers[-_SUMMED_COLUMNS:]
    each = range(len(numbers))
    bare = f"rtrim(lower(regexp_replace(wording, '^{_SECTION}', '')), ':.* ')"
    figures = "".join(
        f""", {number}::DOUBLE AS v{n},
            coalesce(sum(v{n}) FILTER (wording IS NULL) OVER so_far, 0) AS upto{n}"""
        for n, number in enumerate(numbers)
    )
    sums = "".join(
        f""", [upto{n}, last(upto{n}) OVER whole - upto{n},
               lead(upto{n}) OVER marks - upto{n},
               {", ".join(f"upto{n} - lag(upto{n}, {back + 1}) OVER marks" for back in range(_NESTING))}
              ] AS sums{n}"""
        for n in each
    )
    adds_up = _count(  # Ranks are no evidence: the third is the sum of the first two.
        f"v{n} NOT IN (0, place) AND list_min([abs(s - v{n}) FOR s IN sums{n}]) <= {_ROUNDING} * abs(v{n})"
        for n in each
    )
    filled = _count(f"v{n} <> 0" for n in each)
    exceeds = _count(f"upto{n} > 0 AND v{n} >= upto{n} AND v{n} <> place" for n in each)
    return f"""
        WITH running AS (
            SELECT member, record_index, wording, displaced, {_described(texts)} AS described,
                   row_number() OVER so_far AS place,
                   lead(record_index) OVER so_far IS NULL AS is_last {figures}
            FROM typed WINDOW so_far AS (PARTITION BY member ORDER BY record_index ROWS UNBOUNDED PRECEDING)
        ), candidates AS (
            SELECT * {sums} FROM running WHERE wording IS NOT NULL OR is_last
            WINDOW marks AS (PARTITION BY member ORDER BY record_index),
                   whole AS (marks ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
        )
        SELECT member, record_index FROM candidates WHERE CASE
            WHEN wording IS NULL THEN false
            WHEN displaced OR regexp_full_match({bare}, '{_CERTAIN}') THEN true
            WHEN {adds_up} > 0 THEN described = 0 OR is_last AND place > 2 OR {adds_up} >= 2
            WHEN described > 0 THEN false
            WHEN regexp_full_match({bare}, '{_LIKELY}')
                THEN {len(texts) > 1} OR is_last AND ({filled} = 0 OR {exceeds} > 0)
            ELSE is_last AND place > 2 AND {exceeds} > 0 AND regexp_matches({bare}, '{_WORDS}') END"""


def _described(texts: Iterable[str]) -> str:
    return _count(f"{text} IS DISTINCT FROM wording AND regexp_matches({text}, '\\pL')" for text in texts)


def _count(conditions: Iterable[str]) -> str:
    return f"({' + '.join(f'(({condition}) IS TRUE)::INTEGER' for condition in conditions) or '0'})"
