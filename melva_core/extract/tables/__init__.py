"""From a styled document to records."""
