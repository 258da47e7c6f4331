"""The labelled cases of each fitted choice."""

# The features of a later one may depend on what an earlier one chooses.
ORDER = ("page_title", "prices", "bylines", "page_kind", "item_facts", "main_list", "columns")
