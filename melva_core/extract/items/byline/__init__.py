"""The author and the date of a page's subject."""
