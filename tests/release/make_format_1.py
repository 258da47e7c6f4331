"""Writes format-1.tar.xz. Run it with commit 45e4a61 installed: it reaches into that release's modules.

The database holds days 1 to 3 of the shop, and the pages of day 4. The triples of day 4 and the pages of
day 5 wait in the outbox.
"""

from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

from melva_cli.main import main
from melva_core.store.runs import Run
from tests.release import shop
from tests.release.making import held_open, making

if __name__ == "__main__":
    with making("format-1.tar.xz") as server, ExitStack() as stack:
        Path("melva.toml").write_text(shop.CONFIG.partition("[sites.shop.views]")[0])
        assert main(["run", "--seeds", "seeds.csv"]) == 0
        Path("melva.toml").write_text(shop.CONFIG)  # That release can rename only a view that it has built.
        for server.day in (2, 3):
            assert main(["run"]) == 0
        settle, holders = Run.settle, []

        def settle_then_lock(run):
            settled = settle(run)
            if not holders:
                holders.append(stack.enter_context(held_open()))
            return settled

        with patch.object(Run, "settle", settle_then_lock):
            for server.day in (4, 5):
                assert main(["run"]) == 1
