"""Writes format-2.tar.xz. Run it only with release 6a5c379 installed.

The database holds days 1 to 4 of the three sites, and day 5 waits in the outbox. No network is trained:
its weights would be most of the archive, and nothing reads them.
"""

from pathlib import Path

from melva_cli.main import main
from tests.release import shop
from tests.release.making import held_open, making

if __name__ == "__main__":
    with making("format-2.tar.xz") as server:
        Path("melva.toml").write_text(shop.CONFIG + shop.SHADES_CONFIG + shop.WICKS_CONFIG)
        assert main(["run", "--site", "shop", "--seeds", "seeds.csv", "--learning", "network=false"]) == 0
        for site in ("weaver", "chandler"):
            assert main(["run", "--site", site]) == 0
        for server.day in (2, 3, 4):
            assert main(["run"]) == 0
        server.day = 5
        with held_open():
            assert main(["run"]) == 1
