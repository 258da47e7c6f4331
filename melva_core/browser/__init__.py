"""Real Chromium, for pages that scripts build. Playwright is imported only once a page needs it."""
