"""The extractors. Each turns a page's document into record sets."""
