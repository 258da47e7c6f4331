"""Every limit on input, set well above what real pages reach."""

MAX_PAGE_BYTES = 64 * 2**20  # After decompression.
MAX_GRID_SLOTS = 2_000_000  # Rows times columns, once spans are laid out.
