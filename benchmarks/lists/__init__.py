"""How well, and how fast, the lists of a page are found."""
