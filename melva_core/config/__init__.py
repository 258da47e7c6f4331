"""`melva.toml`: what it may say, and the work that follows from it."""
