HUTS = ("*Hut|*Beds|*Built", "12|40|1931", "12|40|1931", "15|90|1877", "17|30|1902")


def test_only_the_paper_removes_duplicates(records):
    assert [record["Hut"] for record in records(*HUTS, method="paper")] == ["12", "15", "17"]
    assert len(records(*HUTS)) == 4


def test_the_paper_discards_nested_and_zero_sized_tables(read, table):
    page = read(
        f"<table><td>{table(*HUTS)}</table>{table(*HUTS).replace('<table', '<table width=0')}", method="paper"
    )
    assert [rejection.reason.split(": ")[1] for rejection in page.rejections] == [
        "a single row or column",
        "the paper discards nested tables",
        "it is not shown",
    ]


def test_the_vote_finds_a_column_of_labels(records):
    assert records("*Height|410 m", "*Built|1931", "*Beds|12", "*Stoves|2", method="paper") == [
        {"Height": "410 m", "Built": "1931", "Beds": "12", "Stoves": "2"}
    ]


def test_the_same_page_gives_the_same_result(read, table):
    assert read(table(*HUTS), method="paper") == read(table(*HUTS), method="paper")


def test_links_among_the_values_do_not_split_the_clusters(records):
    rows = [
        "<a href=o.html>Oban</a>|4.1|Sand",
        "Wick|3.5|<a href=r.html>Rock</a>",
        "Leith|5.6|Mud",
        "Ayr|3.0|Sand",
    ]
    found = records("*Port|*Range|*Bed", *rows, method="paper")
    assert [record["Port"] for record in found] == ["Oban", "Wick", "Leith", "Ayr"]
