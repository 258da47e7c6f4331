"""What commands and deployments have taught a site, on top of what `melva.toml` says."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from melva_core.extract.triples.model import Seed
from melva_core.extract.triples.request import LearningRequest
from melva_core.settings import LearningSettings
from melva_core.sources.sites import storable

EVERYTHING = "all"  # In place of a name to withdraw.

Example = tuple[str | None, str, str]  # A seed's page, relation and value.


@dataclass(frozen=True, slots=True)
class TaughtFile:
    """A seeds file as it was when it was given. It is never read again."""

    path: str
    seeds: tuple[Seed, ...]
    replaces: tuple[Example, ...] = ()  # The earlier seeds that it corrects.


@dataclass(frozen=True, slots=True)
class Taught:
    files: tuple[TaughtFile, ...] = ()  # The latest is last.
    options: dict[str, object] = field(default_factory=dict)  # Of `LearningSettings`.

    @classmethod
    def joined(cls, parts: Sequence["Taught"]) -> "Taught":
        """What several sites that learn together were taught."""
        files = {file.path: file for part in parts for file in part.files}
        return cls(tuple(files.values()), {k: v for part in parts for k, v in part.options.items()})

    def over(self, written: LearningRequest) -> LearningRequest:
        """What is to be learnt. Where `written` was edited after it was corrected, it has the last word."""
        files = self._beside(written.seeds)
        replaced = {example for file in files for example in file.replaces}
        standing = {_place(seed) for seed in written.seeds if seed.example not in replaced}
        taught: list[Seed] = []
        for file in files:
            taught = [seed for seed in taught if seed.example not in file.replaces] + list(file.seeds)
        seeds = [seed for seed in written.seeds if _place(seed) in standing]
        seeds += (seed for seed in taught if _place(seed) not in standing)
        settings = LearningSettings.model_validate(written.settings.model_dump() | self.options)
        return LearningRequest(settings, tuple(seeds), written.notices)

    def with_seeds(
        self, seeds: Sequence[Seed], written: Sequence[Seed], corrects: Callable[[Seed, Seed], bool]
    ) -> "Taught":
        """With one more file, or another version of one.

        A seed replaces the earlier ones of its relation that are on its page, or that it `corrects`.
        """
        path = real_path(seeds[0].file)
        former = next((file for file in self.files if file.path == path), TaughtFile(path, ()))
        others = tuple(file for file in self.files if file is not former)
        known = {seed.example for seed in former.seeds}

        def replaces(seed: Seed, old: Seed) -> bool:
            if seed.relation.casefold() != old.relation.casefold():
                return False
            if seed.page == old.page or old.example in former.replaces:
                return True
            # A seed that was given before may have grown old, which corrects nothing.
            return seed.example not in known and corrects(seed, old)

        earlier = [*written, *(seed for file in others for seed in file.seeds)]
        replaced = dict.fromkeys(old.example for old in earlier if any(replaces(s, old) for s in seeds))
        file = TaughtFile(path, tuple(replace(seed, file=path) for seed in seeds), tuple(replaced))
        return replace(self, files=Taught((*others, file))._beside(written))

    def without(self, names: Iterable[str]) -> "Taught":
        """Each name is that of a relation, a file or an option. What they had replaced holds again."""
        names = set(names)
        if EVERYTHING in names:
            return Taught()
        relations, paths = {name.casefold() for name in names}, set(map(real_path, names))
        files = (
            TaughtFile(
                file.path,
                tuple(seed for seed in file.seeds if seed.relation.casefold() not in relations),
                tuple(example for example in file.replaces if example[1].casefold() not in relations),
            )
            for file in self.files
            if file.path not in paths and not any(_ends_with(file.path, name) for name in names)
        )
        options = {name: value for name, value in self.options.items() if name not in names}
        return Taught(tuple(file for file in files if file.seeds), options)

    def names(self) -> list[str]:
        """Those that can be withdrawn."""
        relations = (seed.relation for file in self.files for seed in file.seeds)
        return list(dict.fromkeys([*relations, *(PurePath(f.path).name for f in self.files), *self.options]))

    def _beside(self, written: Sequence[Seed]) -> tuple[TaughtFile, ...]:
        """A file that `melva.toml` names is read at each run, so no copy of it counts."""
        paths = {seed.file for seed in written}
        return tuple(file for file in self.files if file.path not in paths)


def real_path(file: str) -> str:
    return storable(os.path.realpath(file))


def _ends_with(path: str, name: str) -> bool:
    parts = PurePath(name).parts
    return bool(parts) and PurePath(path).parts[-len(parts) :] == parts


def _place(seed: Seed) -> tuple[str | None, str]:
    return seed.page, seed.relation.casefold()
