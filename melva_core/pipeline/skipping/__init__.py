"""With `max_age`, a page is not fetched while its card and its sitemap date stay the same."""
