"""The data behind a page: learnt from one rendering, and from then on read over plain HTTP."""
