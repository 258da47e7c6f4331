"""The HTML report, and the display of a table in a notebook."""
