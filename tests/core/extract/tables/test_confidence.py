import pytest

TIDES = ["*Port|*High|*Low", "Oban|4.1|0.7", "Wick|3.5|0.6", "Leith|5.6|0.8", "Ayr|3.0|0.4"]


@pytest.mark.parametrize(
    "odd", ["Mallaig|5.0>2", "Mallaig|High|0.9", "West coast|Springs|Neaps", "West coast||"]
)
def test_an_odd_row_lowers_the_confidence(read, table, odd):
    [plain] = read(table(*TIDES)).tables
    [found] = read(table(*TIDES[:3], odd, *TIDES[3:])).tables
    assert found.confidence < 0.5 < plain.confidence
