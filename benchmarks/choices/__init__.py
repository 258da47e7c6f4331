"""Fits the scorers of `melva_core/scoring/` on the labelled corpus, and measures them on unseen sites."""
