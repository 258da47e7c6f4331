"""The HTTP client: robots.txt, rate limits, retries and the address guard."""
