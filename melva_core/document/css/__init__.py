"""The static cascade: style sheets and attributes, as far as they decide a `Style`."""
