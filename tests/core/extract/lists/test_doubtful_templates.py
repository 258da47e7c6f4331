"""Two boxes of a layout that pass for a list on one page must not become one on all like pages."""

NOTES = "<p>The work is done on the quay, in two shifts, and we teach all that you need to know for it.</p>"
DOUBTFUL, PLAIN = 8, 80  # Paragraphs beside which the boxes are barely a list, and plainly none.


def job(notes, boxes=("Terms", "Contact")):
    own = "".join(
        f'<div class="box"><h3>{name}</h3><p class="a">Harbour office {n}</p><p class="b">Quay {n}</p>'
        f'<a href="/help">Help</a></div>'
        for n, name in enumerate(boxes)
    )
    return f'<div class="side">{own}</div><div>{NOTES * notes}</div>'


def sizes(views):
    return [len(records) for records in views.values()]


def test_a_doubtful_list_of_few_cards_does_not_spread(site):
    assert sizes(site.day({"/a": job(DOUBTFUL), "/b": job(PLAIN), "/c": job(PLAIN)})) == [2]
    assert site.templates[0].pattern.doubtful


def test_it_stays_on_the_page_that_has_shown_it(site):
    site.day({"/a": job(DOUBTFUL)})
    assert sizes(site.day({"/a": job(PLAIN)})) == [2]


def test_it_still_finds_a_lone_card(site):
    assert sizes(site.day({"/a": job(DOUBTFUL), "/b": job(0, ["Terms"])})) == [3]
