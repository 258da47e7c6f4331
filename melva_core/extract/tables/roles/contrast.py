"""The features that `--method paper` clusters on. No model is fitted for them.

The search keeps whichever features split the cells most cleanly, and does not know what a label is. Given a
feature such as "is a link", it splits the links from the rest. So every feature here is high for labels.
"""

import numpy as np

from melva_core.extract.tables.roles.features import NAMES, Features, Floats, line_means, scaled

_STYLE = ("bold", "italic", "size", "ink", "paper", "tint", "align", "header", "head")
_TEXT = ("digits", "letters", "has_digit", "number", "colon", "length")
_FULL_CONTRAST = 1.5  # A sum of deviations, from which on two cells are simply unlike.
_EDGE = 0.3  # What a line scores for its place alone.
_DECAY = 0.3  # With each line from the top, or from the left.


def contrast_input(features: Features) -> Floats:
    """Returns, for each slot with text, how its lines stand out in style and in text, and if it is a `th`."""
    header = features.own[..., NAMES.index("header")]
    columns = [_standing_out(features, _STYLE), _standing_out(features, _TEXT), header]
    return scaled(np.stack(columns, axis=2)[features.filled])


def _standing_out(features: Features, names: tuple[str, ...]) -> Floats:
    """Returns how far a slot's row deviates from the rows below, or its column from those to the right."""
    own, filled = features.own[..., [NAMES.index(name) for name in names]], features.filled
    scores = []
    for axis, place in enumerate(np.indices(filled.shape)):
        # The far half of a line is surely values. The near half counts only where that is empty.
        weights = (filled * np.where(place >= filled.shape[axis] // 2, 1, 1e-3))[..., None]
        total = np.maximum(weights.sum(axis, keepdims=True), 1e-6)
        usual = (own * weights).sum(axis, keepdims=True) / total
        deviation = np.minimum(np.abs(own - usual).sum(axis=2) / _FULL_CONTRAST, 1) * filled
        scores.append((line_means(deviation[..., None], filled, 1 - axis)[..., 0] + _EDGE) * _DECAY**place)
    highest: Floats = np.maximum(*scores).astype(np.float32)
    return highest
