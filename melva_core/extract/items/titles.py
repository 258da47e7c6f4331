"""Chooses an item's title among the page's heading, its stated titles and the name in its metadata."""

from collections.abc import Iterator
from math import log, log1p

from melva_core.analysis.title import SEPARATOR, likeliest_title, title_text, tokens
from melva_core.extract.facts import Fact
from melva_core.extract.items.kinds import ARTICLE, PRODUCT, ItemKind
from melva_core.extract.items.naming import AGREES, Naming, share_within
from melva_core.scoring.scorer import Features
from melva_core.scoring.shipped import scorer_of


def item_title(naming: Naming, name: Fact | None, kind: ItemKind) -> Fact | None:
    """`name` is what the subject's metadata calls it. That of an article or a product may yield."""
    if name and name.origin != "opengraph" and kind not in (ARTICLE, PRODUCT):
        if name.value == naming.heading_text:
            return name._replace(node=naming.heading)
        if kind.is_told_as_article or share_within(str(name.value), naming.heading_text) >= AGREES:
            return name
    chosen = scorer_of("items.title").choose(title_choices(naming, name, kind is ARTICLE))
    return chosen.candidate if chosen else name


def title_choices(naming: Naming, name: Fact | None, is_article: bool) -> Iterator[tuple[Fact, Features]]:
    """Each distinct text but the site's name. It has the origin of the best source that gives it."""
    heading, sureness = likeliest_title(naming.doc) or (None, 0.0)
    shown = "" if heading is None else title_text(naming.doc, heading)
    sources = {"headline" if is_article else "name": name} if name and name.origin != "opengraph" else {}
    sources["heading"] = Fact(shown, "shown")
    sources |= zip(
        ("stated_last", "stated_first"), (Fact(t, "opengraph") for t in naming.titles[::-1]), strict=False
    )
    texts = {source: naming.plain_title(str(fact.value)) for source, fact in sources.items()}
    for text in dict.fromkeys(texts.values()):
        own = [source for source in sources if texts[source] == text]
        if not text or (naming.is_site(text) and own[0] not in ("name", "headline")):
            continue
        others = [each for each in texts.values() if each and each != text]
        features = dict.fromkeys(own, 1.0) | {
            "sureness": sureness * (text == shown),
            "doubt": -log(sureness + 0.01) / 3 * (own == ["heading"]),
            "one_word": len(tokens(text)) < 2,
            "not_shown": text != shown
            and not any(text == t.text and not t.hidden for t in naming.doc.text_nodes),
            "has_parts": bool(SEPARATOR.search(text)),
            "cut_short": text.endswith(("...", "…")),
            "words": log1p(len(tokens(text))) / 3,
            "in_others": max((share_within(text, each) for each in others), default=1),
        }
        features |= {} if is_article else {f"thing:{key}": value for key, value in features.items()}
        fact = sources[own[0]]
        yield Fact(text, fact.origin, heading if text == shown else fact.node), features
