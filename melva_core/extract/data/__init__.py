"""Gives the extractor of tables the records of JSON, and the grids of CSV files and workbooks."""
