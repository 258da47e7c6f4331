"""`python -m melva_cli`, the same as `melva`."""

import sys

from melva_cli.main import main

if __name__ == "__main__":
    sys.exit(main())
