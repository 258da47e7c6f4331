"""Databases hold signatures, decisions and their digests, so these must stay as they were first stored."""

import re

from melva_core.extract.corrections import name_of
from melva_core.extract.tables import classifiers
from melva_core.extract.tables.roles.structures import Structure
from melva_core.extract.tables.signatures import Decision, Signature
from melva_core.settings import Correction

CORRECTION = Correction(labels=("Beds",), layout="vertical")
DECISION = Decision(Structure(0, 1), "vertical", None, "36ea6e5f3026db43")
STORED = (
    '[0,"a6f7bd7da0be720f","77c68df81ab360d9","bfd0833718829d5d",'
    '[[["e0dd43bb"],["3d9419a3"]],[["03b9fec5"],["3d9419a3"]],2],'
    "[[[0,1,false],0.0],[[0,0,false],6.91],[[1,0,false],8.39],[[1,1,false],13.5]],[0,1,false],false,"
    '[[0,1,false],"vertical",null,"36ea6e5f3026db43"],[[0,1,false],"vertical",null,"36ea6e5f3026db43"]]'
)


def test_a_stored_signature_loads_with_its_types_and_is_written_back_unchanged():
    signature = Signature.from_json(STORED)
    assert (signature.claim.structure.label_cols, signature.lines.width) == (1, 2)
    assert dict(signature.margins)[Structure(1, 0)] == 8.39
    assert signature.to_json() == STORED


def test_a_stored_decision_loads():
    assert Decision.from_json('[[0, 1, false], "vertical", null, "36ea6e5f3026db43"]') == DECISION
    assert Decision.from_json('[null, null, false, "a1"]') == Decision(data=False, correction="a1")
    assert Decision.from_json(DECISION.to_json()) == DECISION


def test_the_digests_of_a_table_and_a_correction_are_the_stored_ones(read, table):
    [signature] = read(table("Beds|4", "Area|Ross"), corrections=[CORRECTION]).signatures
    assert signature[:5] == Signature.from_json(STORED)[:5]
    assert name_of(CORRECTION) == DECISION.correction


def test_the_version_of_the_classifiers_follows_their_weights(monkeypatch, tmp_path):
    shipped = classifiers.classifiers_version()
    (tmp_path / "refitted.json").write_text("{}")
    monkeypatch.setattr(classifiers, "WEIGHTS_FILE", tmp_path / "refitted.json")
    assert re.fullmatch("[0-9a-f]{8}", shipped)
    assert classifiers.classifiers_version.__wrapped__() != shipped
