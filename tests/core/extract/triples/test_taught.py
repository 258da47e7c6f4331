"""Which seeds hold, of those in melva.toml and those that were taught since."""

from melva_core.extract.triples.model import Seed
from melva_core.extract.triples.request import LearningRequest
from melva_core.extract.triples.taught import Taught
from melva_core.settings import LearningSettings


def seeds(file, *rows):
    return tuple(Seed(f"/{file}", line, *row.split()) for line, row in enumerate(rows))


WRITTEN = seeds("seeds.csv", "p0 oven Alder", "p1 oven Birch")


def teach(taught, file, *rows, corrects=False):
    return taught.with_seeds(seeds(file, *rows), WRITTEN, lambda *_: corrects)


def values(taught, written=WRITTEN):
    return [seed.value for seed in taught.over(LearningRequest(LearningSettings(), written)).seeds]


def test_a_further_example_joins_the_others_and_a_correction_replaces_them():
    assert values(teach(Taught(), "a.csv", "p2 oven Cedar")) == ["Alder", "Birch", "Cedar"]
    assert values(teach(Taught(), "a.csv", "p2 Oven Gas", corrects=True)) == ["Gas"]
    assert values(teach(Taught(), "a.csv", "p0 oven Gas")) == ["Birch", "Gas"]


def test_what_a_file_replaced_returns_when_that_is_withdrawn():
    taught = teach(Taught(), "a.csv", "p0 grain Rye", "p0 salt Sea")
    taught = teach(taught, "b.csv", "p1 grain Oat", "p2 oven Gas", corrects=True)
    assert values(taught) == ["Sea", "Oat", "Gas"]
    assert values(taught.without(["b.csv"])) == ["Alder", "Birch", "Rye", "Sea"]
    assert values(taught.without(["OVEN", "grain"])) == ["Alder", "Birch", "Sea"]
    assert taught.without(["all"]) == Taught()


def test_a_file_that_is_given_again_replaces_its_earlier_version_and_still_corrects():
    taught = teach(Taught(), "a.csv", "p2 oven Gas", "p2 grain Rye", corrects=True)
    assert values(teach(taught, "a.csv", "p2 oven Gas", "p2 salt Sea")) == ["Gas", "Sea"]


def test_a_seed_that_has_grown_old_corrects_nothing():
    taught = teach(Taught(), "a.csv", "p2 oven Cedar")
    assert teach(taught, "a.csv", "p2 oven Cedar", corrects=True) == taught


def test_a_later_edit_of_the_configured_file_has_the_last_word_on_its_page():
    taught = teach(Taught(), "a.csv", "p0 oven Gas", "p1 oven Coal")
    assert values(taught, seeds("seeds.csv", "p0 oven Wood", "p1 oven Birch")) == ["Wood", "Coal"]


def test_no_copy_is_kept_of_a_file_that_the_configuration_names():
    assert teach(Taught(), "seeds.csv", "p0 oven Alder") == Taught()
