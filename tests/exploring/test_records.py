import json
import math
import sys
from fractions import Fraction

import networkx as nx
import pandas as pd
import pytest

from conjecture_lab.api.exporting import export, export_graph, frame
from conjecture_lab.api.games import define_game, game
from conjecture_lab.errors import EvaluationError, InputError
from conjecture_lab.exploring import records
from conjecture_lab.partitions.features import FEATURES


def test_a_frame_with_no_game_has_every_plain_feature():
    found = frame(max_size=6, features="all")
    assert list(found)[1:] == [name for name, f in FEATURES.items() if not f.parameters]
    assert (found[found["size"] == 6].dimension ** 2).sum() == math.factorial(6)
    assert (found.d.dtype, found.is_hook.dtype) == ("int64", "bool")


def test_a_value_needs_a_game():
    with pytest.raises(InputError, match="`P` needs a game"):
        frame(where="P")
    assert list(frame(max_size=2, columns={"v": "g(λ, game=nim)"}).v) == [0, 1, 2, 0]


def test_a_variable_keeps_its_name_and_the_feature_gets_another():
    found = frame("nim", shape="[d, 1]", max_size=4)
    assert (list(found["d"]), list(found["d(λ)"]), list(found.g)) == (
        [1, 2, 3],
        [1, 2, 2],
        [0, 3, 2],
    )


def test_a_tuple_game_has_its_coordinates_and_an_empty_domain_its_columns():
    assert list(frame("grid_token", max_size=0))[:5] == ["position", "above", "right", "n", "size"]


@pytest.mark.parametrize(("name", "read"), [("a.csv", pd.read_csv), ("a.parquet", pd.read_parquet)])
def test_a_file_written_in_batches_reads_back_as_the_frame(name, read, tmp_path, monkeypatch):
    pytest.importorskip("pyarrow")
    monkeypatch.setattr(records, "_BATCH", 7)
    expected = frame("crim", max_size=8, play="misere")
    assert export("crim", tmp_path / name, max_size=8, play="misere") == len(expected) == 67
    found = read(tmp_path / name)
    assert [tuple(json.loads(text)) for text in found.pop("position")] == list(
        expected.pop("position")
    )
    pd.testing.assert_frame_equal(found, expected)


def test_numbers_that_outgrow_int64_stay_exact(tmp_path, monkeypatch):
    pytest.importorskip("pyarrow")
    monkeypatch.setattr(records, "_BATCH", 2)
    keys = {"shape": "[n]", "max_size": 7, "columns": {"big": "2^(10n)", "part": "6/n"}}
    export("nim", tmp_path / "a.parquet", **keys)
    for found in pd.read_parquet(tmp_path / "a.parquet"), frame("nim", **keys):
        assert [int(x) for x in found.big] == [2 ** (10 * n) for n in range(1, 8)]
        assert [Fraction(x) for x in found.part] == [Fraction(6, n) for n in range(1, 8)]


def test_a_failed_export_leaves_the_old_file(tmp_path):
    (path := tmp_path / "a.csv").write_text("old")
    with pytest.raises(EvaluationError, match=r"at \[3\]"):
        export("nim", path, columns=["1/(size - 3)"])
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_heading_is_never_a_formula(tmp_path):
    export("nim", path := tmp_path / "a.csv", max_size=1, features="none", columns=["-g"])
    assert path.read_text() == "position,g,P,'-g\n[],0,true,0\n[1],1,false,-1\n"


def test_without_pyarrow_parquet_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(InputError, match=r"pip install .*\[parquet\]"):
        export("nim", tmp_path / "a.parquet")


def test_graphml_reads_back_as_the_game_graph(tmp_path):
    export_graph("crim", tmp_path / "a.graphml", [4, 3], play="misere")
    found = nx.relabel_nodes(
        nx.read_graphml(tmp_path / "a.graphml"), lambda x: tuple(json.loads(x))
    )
    graph = game("crim").graph([4, 3], "misere")
    assert set(found.edges) == set(graph.edges)
    assert dict(found.nodes(data="grundy")) == dict(graph.nodes(data="grundy"))


@pytest.mark.filterwarnings("ignore:::pydot.*")
def test_dot_parses_whatever_the_game_is_called(tmp_path):
    pydot = pytest.importorskip("pydot")
    graph = export_graph(define_game({"piece": "cell"}, 'a "b" \\'), tmp_path / "a.dot", max_size=3)
    (found,) = pydot.graph_from_dot_file(tmp_path / "a.dot")
    assert len(found.get_edges()) == graph.number_of_edges() == 7
