from melva_core.browser.gathering import Gathering
from melva_core.browser.state import PageState
from melva_core.document.snapshot import Snapshot
from melva_core.document.tree import Tree


def state(records):
    cards = "".join(
        f"<div class=port>{port}</div><div class=name>{name}</div><div class=fare>{fare}</div>"
        for port, name, fare in records
    )
    root = Tree(f"<h1>Boats</h1><main>{cards}</main>").root
    return PageState(Snapshot(root, dict.fromkeys(root.iter(), (("display", "block"),))), "-")


def test_the_parts_of_a_record_are_kept_although_others_have_said_the_same():
    pages = [
        [("Oban", "Alder", "£5"), ("Uig", "Birch", "£6"), ("Wick", "Cedar", "£7")],
        [("Oban", "Damson", "£5"), ("Oban", "Elder", "£8"), ("Uig", "Fir", "£6")],
        [("Uig", "Gorse", "£5")],
    ]
    gathering = Gathering(state(pages[0]))
    assert [gathering.add(state(each)) for each in (*pages[1:], pages[0])] == [True, True, False]
    texts = list(gathering.whole.snapshot.root.find(".//main").itertext())
    assert texts == [text for each in pages for record in each for text in record]
