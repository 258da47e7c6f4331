"""Lines up the pieces of many cards as named columns."""
