import pytest

from melva_core.analysis.class_names import stable_classes


@pytest.mark.parametrize(
    ("attribute", "stable"),
    [
        ("product post-123 odd is-new", ("product",)),
        ("css-1x2y3z sc-abc jsx-42 kXyzAb", ()),
        ("Card_title__3xYz card__title", ("Card_title", "card__title")),
        ("_title_1x2y3_12", ("title",)),
        ("price-current current byLine xkcdqz md:flex", ("price-current", "byLine")),
    ],
)
def test_generated_and_state_classes_are_set_aside(attribute, stable):
    assert stable_classes(attribute) == stable
