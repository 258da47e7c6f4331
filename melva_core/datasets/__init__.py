"""Datasets: the record sets of one kind, over all the pages of a site, as a typed view in `data`."""
