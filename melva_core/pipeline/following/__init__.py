"""Follows listings: from page to page, and to the page of each record."""
