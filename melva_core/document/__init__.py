"""From bytes to a styled document."""
