"""Chooses the nodes of a page's metadata that describe what it is about."""

from melva_core.document.document import Document
from melva_core.document.microdata import read_microdata
from melva_core.document.opengraph import read_opengraph
from melva_core.document.structured_data import Node
from melva_core.extract.items.kinds import Kind, kind_of


def choose(document: Document) -> tuple[Kind, list[Node]] | None:
    doc = document.text_index
    tops = [*(node for node, _ in document.json_ld_nodes), *read_microdata(doc), read_opengraph(doc)]
    nodes = [each for top in tops for each in (*top.nodes("mainEntity"), top)]
    found = [(kind, node) for node in nodes if (kind := kind_of(node)) and kind.rank > 1]
    if not found:
        return None
    kind, node = max(found, key=lambda each: (each[1].syntax != "opengraph", each[0].rank))
    return kind, [node]
