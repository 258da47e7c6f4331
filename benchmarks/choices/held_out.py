"""Stands in for `melva read ARCHIVE`, and reads each page with the weights that have not seen its site.

Given to a scorer of the command, it makes that scorer's figures cross-validated. `refit` writes the weights.
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from warcio import ArchiveIterator, WARCWriter

from benchmarks.choices.folds import FOLDS, fold_of, folder_without, site_of
from melva_cli.main import main
from melva_core.scoring import shipped


def read_held_out(archive: Path, options: list[str]) -> int:
    status, choices = 0, [path.name for path in shipped.FOLDER.glob("*.json")]
    with TemporaryDirectory() as scratch:
        shipped.FOLDER = Path(scratch)
        for fold in range(FOLDS):
            for name in choices:
                shutil.copy(folder_without(fold) / name, scratch)
            shipped.scorer_of.cache_clear()
            if _copy_fold(archive, part := Path(scratch, "pages.warc"), fold):
                status = max(status, main(["read", str(part), *options]))
    return status


def _copy_fold(archive: Path, part: Path, fold: int) -> int:
    count = 0
    with archive.open("rb") as source, part.open("wb") as target:
        writer = WARCWriter(target, gzip=False)
        for record in ArchiveIterator(source):
            if fold_of(site_of(record.rec_headers["WARC-Target-URI"])) == fold:
                writer.write_record(record)
                count += 1
    return count


if __name__ == "__main__":
    _, command, path, *rest = sys.argv
    if command != "read":
        sys.exit("only `read` can be measured on unseen sites")
    sys.exit(read_held_out(Path(path), rest))
