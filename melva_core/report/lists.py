"""The report's lists: for each view, one card as it stands on its page, beside the rows."""

from collections.abc import Iterator, Sequence

from melva_core import limits
from melva_core.errors import PageError
from melva_core.extract.lists.cards.texts import text_pieces
from melva_core.extract.lists.stages import read_lists
from melva_core.report import snippets
from melva_core.report.marking import marks
from melva_core.report.pointing import Pointer, SampleCard
from melva_core.report.samples import DrawnSample, Spot, column_names, drawn_texts, stored_values
from melva_core.report.source import Addresses, Excerpt, Source, preview
from melva_core.settings import Settings
from melva_core.store.list_templates import stored_templates
from melva_core.store.lookup import Lookup
from melva_core.store.pages import pages_at

_VIEWS = """
SELECT site, view_name, table_count AS page_count, row_count, confidence, unnest(sample)
FROM (SELECT site, view_name, min(confidence) AS confidence,
             first({'url': url, 'list_index': list_index, 'caption': caption}
                   ORDER BY length(url), url) AS sample
      FROM lists WHERE site IN $sites GROUP BY site, view_name)
JOIN data_views USING (site, view_name) ORDER BY confidence, site, view_name"""


def lists(source: Source, addresses: Addresses) -> Excerpt:
    found = source.first(limits.REPORT_DATASETS, _VIEWS)
    for row in found.rows:
        site, url, view = row["site"], row["url"], row["view_name"]
        try:
            sample = _first_card(source, site, url, row["list_index"], view)
        except PageError:
            sample = None
        row.update(
            sample=sample,
            preview=preview(source, view, first_of=url),
            sql=snippets.list_sql(view),
            toml=snippets.list_toml(site, addresses.ending(site, url), row["list_index"]),
        )
    return found


def _first_card(source: Source, site: str, url: str, index: int, view: str) -> DrawnSample | None:
    """Read again from the stored page, since only its rows are kept. None if it no longer has that list."""
    [document] = (page.document for page in pages_at(source.connection, site, [url]))
    found = read_lists(document.text_index, Settings(), stored_templates(Lookup.on(source.connection), site))
    if (listed := next((each for each in found if each.records.index == index), None)) is None:
        return None
    samples = [SampleCard(document, card) for card in listed.cards[: limits.REPORT_CARDS]]
    rows = stored_values(source, site, [url], ("lists", index), view)
    held = [rows.get((url, n), []) for n in range(len(samples))]
    spots = list(_spots(samples, held))
    count = len(samples[0].runs)
    shown = spots[: min(limits.REPORT_CARD_TEXTS, count + limits.REPORT_OTHER_TEXTS)]
    texts = drawn_texts(site, Pointer(samples, "card"), shown, column_names(source, view))
    names = [f"{n}. {dict(values).get('title', 'card')}" for n, values in enumerate(held, 1)]
    return DrawnSample(names, {"first": texts[:count], "others": texts[count:]}, len(spots) - len(shown))


def _spots(samples: Sequence[SampleCard], rows: Sequence[list[tuple[str, str]]]) -> Iterator[Spot]:
    """The first card's texts, and then those that stand where no card before has had one, as a badge does."""
    known: set[str] = set()
    for sample, values in zip(samples, rows, strict=True):
        # A card's values are not always its very words: a title that was cut short is made whole.
        pieces = {each.start: each.piece.text for each in text_pieces(sample.tree, {})}
        stored = {text for _, text in values}
        texts = [text if (text := pieces.get(run.start, "")) in stored else run.text for run in sample.runs]
        found = marks(texts, values, is_page=False)
        slots = [sample.tree.places[run.owner].slot for run in sample.runs]
        columns = {n: found[n].column if n in found else slot for n, slot in enumerate(slots)}
        yield from (
            Spot(sample, run, found.get(n)) for n, run in enumerate(sample.runs) if columns[n] not in known
        )
        known.update(columns.values())
