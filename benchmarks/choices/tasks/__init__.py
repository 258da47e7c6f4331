"""The labelled cases of each fitted choice."""
