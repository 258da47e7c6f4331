"""Extracts tables: locates them, lays out their grids, labels their cells and makes records."""
