"""Tables: the prior, its cross-validation, and speed."""
