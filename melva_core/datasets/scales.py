"""Finds the scale that a caption states for its table's figures, such as "in thousands"."""

from melva_core.datasets.types.profile import literal
from melva_core.values.currencies import SYMBOLS
from melva_core.values.scale_lines import SCALE_LEADS, SCALE_WORDS, UNSPACED_SCALES

_SCALE = rf"(?:{SCALE_WORDS}|[{SYMBOLS}'’]000s?|000s)"
_REST = r"(?:[^\pL()][^()]*)?"
# The rest of the phrase comes too, since it often names exceptions. A digit before the word makes an amount.
_PATTERNS = (
    rf"(?i)\(((?:[^()0-9]*[^\pL()0-9 ]|[^()0-9]* )?{_SCALE}{_REST})\)",
    rf"(?i)(?:^|\PL)((?:{SCALE_LEADS}) (?:[^ 0-9]{{1,3}} ?)?{_SCALE}{_REST})(?:$|[()])",
    rf"[(（]([^()（）0-9]*{UNSPACED_SCALES}[^()（）]*)[)）]",
)
_RATE = rf"(?i)\b(?:per|pro|par|por|je) {_SCALE}"


def mentions_scale(caption: str) -> str:
    """Returns SQL for a first test, which takes far less time to compile than `scale_of`."""
    return f"regexp_matches({caption}, {literal(f'(?i){_SCALE}|{UNSPACED_SCALES}')})"


def scale_of(caption: str) -> str:
    """Returns SQL for the words that state the scale, as written, given SQL for the caption."""
    text = f"regexp_replace({caption}, {literal(_RATE)}, '', 'g')"
    found = (f"nullif(trim(regexp_extract({text}, {literal(pattern)}, 1)), '')" for pattern in _PATTERNS)
    return f"coalesce({', '.join(found)})"
