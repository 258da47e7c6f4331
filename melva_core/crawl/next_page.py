"""The link to the following page of a listing. It is found in `document/`, as the browser needs it too."""

from melva_core.document.pagination.next_page import next_page

__all__ = ["next_page"]
