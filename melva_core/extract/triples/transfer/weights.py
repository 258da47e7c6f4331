"""Every hand-set weight and bar of expansion, in log-odds that a field states a relation.

They were set by reading the misses on the benchmark's sites. `profile.match_features` measures the features.
"""

from typing import NamedTuple


class MatchFeatures(NamedTuple):
    """How a field compares with the known fields of a relation. Most run from 0 to 1."""

    label: float  # Its label is worded like the relation, or like a known label.
    names: float  # So is a class, id or property near it.
    other_label: float  # It plainly has a label, and that says something else.
    shared_values: float
    shared_tokens: float  # Such as a unit, or a length of number.
    shape: float
    unlike: float  # Its shape is far off, or it lacks the digits.
    other_code: float  # Both are codes with one number of digits, and the numbers differ.
    titled: float  # Both are what the page's title names.
    untitled: float  # Only one is.
    heading: float
    echo: float  # The page repeats it.
    listed: float  # Both are lists of like items.
    count_gap: float  # In the number of values on a page.
    variety_gap: float  # It changes less from page to page.
    fixed: float  # It hardly changes, like the template's own words, and the known fields vary.
    coverage: float  # The share of pages that have it.
    mixed: float  # It joins what belongs apart.
    peripheral: float  # It is hidden, in boilerplate, or metadata that the page does not show.
    structured: float  # JSON-LD or microdata.


BIAS = -7.35
WEIGHTS = MatchFeatures(
    label=7.3,
    names=3.5,
    other_label=-1.0,
    shared_values=3.5,
    shared_tokens=4.0,
    shape=2.5,
    unlike=-3.0,
    other_code=-6.0,
    titled=3.8,
    untitled=-3.8,
    heading=2.2,
    echo=1.5,
    listed=2.0,
    count_gap=-1.5,
    variety_gap=-1.5,
    fixed=-4.0,
    coverage=3.0,
    mixed=-3.0,
    peripheral=-1.5,
    structured=1.2,
)
NETWORK = 1.0  # The most that the network adds or takes away, within one site.
TIE = 0.5  # Within one site, two fields that are closer than this are both left out.
NETWORK_ALONE = 4.0  # Its weight in the paper's method, where nothing else counts.

# A field is accepted above 0, but for these.
GAP_BAR = 2.0  # On pages where the known patterns find nothing, and the field may simply be missing.
LONE_BAR = 3.5  # Where most other relations are not found: the pages may be about something else.
OFFER_BAR = -2.5  # From here up to its bar, a field is offered as seed lines.


def log_odds(features: MatchFeatures) -> float:
    return BIAS + sum(weight * amount for weight, amount in zip(WEIGHTS, features, strict=True))
