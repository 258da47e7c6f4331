"""Every hand-set weight and bar of expansion, in log-odds that a field states a relation.

They were set by reading the misses on the benchmark's sites. Fitted weights do worse, also on other sites:
`benchmarks/triples/fitted.py` compares the two.
"""

from melva_core.scoring.scorer import Scorer

# How a field compares with the known fields of a relation, by `profile.match_features`. Most run from 0 to 1.
_WEIGHTS = {
    "label": 7.3,  # Its label is worded like the relation, or like a known label.
    "names": 3.5,  # So is a class, id or property near it.
    "other_label": -1.0,  # It plainly has a label, and that says something else.
    "shared_values": 3.5,
    "shared_tokens": 4.0,  # Such as a unit, or a length of number.
    "shape": 2.5,
    "unlike": -3.0,  # Its shape is far off, or it lacks the digits.
    "other_code": -6.0,  # Both are codes with one number of digits, and the numbers differ.
    "titled": 3.8,  # Both are what the page's title names.
    "untitled": -3.8,  # Only one is.
    "heading": 2.2,
    "echo": 1.5,  # The page repeats it.
    "listed": 2.0,  # Both are lists of like items.
    "count_gap": -1.5,  # In the number of values on a page.
    "variety_gap": -1.5,  # It changes less from page to page.
    "fixed": -4.0,  # It hardly changes, like the template's own words, and the known fields vary.
    "coverage": 3.0,  # The share of pages that have it.
    "mixed": -3.0,  # It joins what belongs apart.
    "peripheral": -1.5,  # It is hidden, in boilerplate, or metadata that the page does not show.
    "structured": 1.2,  # JSON-LD or microdata.
}
SCORER = Scorer(bias=-7.35, weights=_WEIGHTS, trees=(), threshold=0.5)
NETWORK = 1.0  # The most that the network adds or takes away, within one site.
TIE = 0.5  # Within one site, two fields that are closer than this are both left out.
NETWORK_ALONE = 4.0  # Its weight in the paper's method, where nothing else counts.

# A field is accepted above 0, but for these.
GAP_BAR = 2.0  # On pages where the known patterns find nothing, and the field may simply be missing.
LONE_BAR = 3.5  # Where most other relations are not found: the pages may be about something else.
OFFER_BAR = -2.5  # From here up to its bar, a field is offered as seed lines.
