from voirdire import ROOT
from voirdire.core.examples import EMBEDDED_STUDIES
from voirdire.core.formats.reading import read_study_file


def test_the_example_is_the_committed_trees_judged_by_models():
    example, written = EMBEDDED_STUDIES["example"](), read_study_file(ROOT / "data/example-trees.yaml")
    assert example.steps.equals(written.steps) and example.trees.equals(written.trees)
    assert (len(example.trees), example.trees["truth"].sum(), example.depths) == (32, 16, [0, 1, 2, 3])
    assert list(example.judges.values()).count("model") >= 4
    assert example.provenance == "model-written, model-labelled"
