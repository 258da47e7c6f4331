"""Accuracy and cost of reading a page's item."""
