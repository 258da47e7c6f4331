"""Accuracy on the labelled corpus, and speed and memory as ratios within one run."""
