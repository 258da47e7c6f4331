"""The type of a column of texts, and the SQL that reads it."""
