"""The interface for notebooks and scripts. `melva_core` exports what is public of it."""
