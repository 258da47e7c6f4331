"""What several extractors ask of a page. Each answer is worked out on first use, and kept with the page."""
