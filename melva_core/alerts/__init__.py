"""Messages on the changes in a view or a topic."""
