"""Tables: the classifiers, its cross-validation, and speed."""
