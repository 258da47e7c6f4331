"""What marks a byline: words, which are in the lexicon, and names in markup and in JSON."""

from melva_core.values.lexicon import Phrases, listed

BY, AUTHOR, ROLE, POST = (Phrases(f"byline.{key}") for key in ("by", "author", "role", "post"))
PUBLISHED, MODIFIED, DATE = (Phrases(f"byline.{key}") for key in ("published", "modified", "date"))
OTHER_CREDIT, TERM = (Phrases(f"byline.{key}") for key in ("other_credit", "deadline"))
AND, PARTICLES, AUTHOR_FOLDERS = (listed(f"byline.{key}") for key in ("and", "particle", "folder"))
NOBODY = frozenset({"null", "none", "undefined", "unknown", "n/a", "author", "name", "array", "false", "by"})

# The words by which markup names an element.
AUTHOR_NAMES, PUBLISHED_NAMES = (frozenset(listed(f"markup.{key}")) for key in ("author", "published"))
MODIFIED_NAMES, CREDIT_NAMES = (frozenset(listed(f"markup.{key}")) for key in ("modified", "credit"))
DATE_NAMES = PUBLISHED_NAMES.union(listed("markup.date"))

# The keys under which scripts hold an article's values, in lower case and without underscores.
TITLE_KEYS = ("headline", "title")
AUTHOR_KEYS = ("authors", "author", "byline", "authorname")
DATE_KEYS = (
    *("datepublished", "firstpublishedat", "firstpublicationdate", "firstpublishdate", "publishedat"),
    *("publisheddate", "publishdate", "publicationdate", "publishedtime", "pubdate", "postdate", "published"),
)
