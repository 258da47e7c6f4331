"""Text to value: one reader each for numbers, money, dates and ratings. Their words are in `lexicon/`."""
