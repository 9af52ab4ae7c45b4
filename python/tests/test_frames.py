"""Frames go in, and come back with their rows, types and index."""

import csv
import io
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import bloomlink
from bloomlink import _frames

Kind = Callable[[pd.DataFrame], Any]
TRUE_PAIRS = [(2**62 + n, f"b{n}") for n in range(100, 200)]


def rows(frame: object, *names: str) -> list[tuple[Any, ...]]:
    table = pa.table(frame)
    return list(zip(*(table[name].to_pylist() for name in names), strict=True))


def command(*arguments: str) -> list[list[str]]:
    printed = subprocess.run([bloomlink.program(), *arguments], check=True, capture_output=True, text=True).stdout
    return list(csv.reader(io.StringIO(printed)))[1:]


def test_links_are_those_of_the_command(kind: Kind, a: pd.DataFrame, b: pd.DataFrame) -> None:
    a.to_csv("a.csv", index=False)
    b.to_csv("b.csv", index=False)
    want = [(int(x), y, float(p), float(w), stage) for x, y, p, w, stage in command("link", "a.csv", "b.csv")]
    result = bloomlink.link(kind(a), kind(b))
    assert type(result.links) is type(kind(a))
    assert rows(result.links, "id_a", "id_b", "probability", "weight", "stage") == want
    assert rows(result.links, "id_a", "id_b") == TRUE_PAIRS
    assert result.summary.details["links"] == 100


def test_clusters_are_those_of_the_command(kind: Kind, a: pd.DataFrame) -> None:
    both = pd.concat([a, a.iloc[:50].assign(id=range(50))], ignore_index=True)
    both.to_csv("a.csv", index=False)
    result = bloomlink.dedupe(kind(both))
    want = [(int(row), int(cluster), float(p)) for row, cluster, p in command("dedupe", "a.csv")]
    assert rows(result.clusters, "id", "cluster", "probability") == want
    assert rows(result.join(), "id", "cluster", "probability") == want
    assert result.summary.details["clusters"] == 200


@pytest.mark.parametrize(("how", "count"), [("inner", 100), ("left", 200), ("right", 200), ("outer", 300)])
def test_join_keeps_values(kind: Kind, a: pd.DataFrame, b: pd.DataFrame, how: Any, count: int) -> None:  # noqa: ANN401
    joined = bloomlink.link(kind(a), kind(b)).join(how)
    assert len(joined) == count
    assert sorted(pair for pair in rows(joined, "id_a", "id_b") if None not in pair) == TRUE_PAIRS
    for side, frame in (("a", a), ("b", b)):
        got = [row for row in rows(joined, *(f"{name}_{side}" for name in frame)) if row[0] is not None]
        want = rows(kind(frame), *frame)
        assert got == want if how == {"a": "left", "b": "right"}[side] else set(got) <= set(want)
        assert pa.table(joined)["sex_" + side].type == pa.table(kind(frame))["sex"].type


@pytest.mark.parametrize("with_id", [True, False])
def test_empty_rows_shift_nothing(kind: Kind, a: pd.DataFrame, b: pd.DataFrame, with_id: bool) -> None:
    a = a.astype({"id": "Int64"}) if with_id else a.drop(columns="id")
    a = a.reindex([-1, *range(150), -2, -3, *range(150, 200), -4]).reset_index(drop=True)
    joined = bloomlink.link(kind(a), kind(b)).join("left")
    assert rows(joined, "name_a") == rows(kind(a), "name")
    born = rows(joined, "birth_date_a", "birth_date_b")
    assert sum(x is not None and x == y for x, y in born) == sum(y is not None for _, y in born) == 100


@pytest.mark.parametrize(
    "index",
    [
        pd.Index(range(999, 799, -1)),
        pd.Index([f"row {n}" for n in range(200)]),
        pd.Index([7] * 200),
        pd.date_range("2020-01-01", periods=200, tz="UTC"),
        pd.MultiIndex.from_product([range(20), range(10)]),
    ],
)
def test_a_frame_with_no_id_keeps_its_index(a: pd.DataFrame, b: pd.DataFrame, index: "pd.Index[Any]") -> None:
    a = a.drop(columns="id").set_axis(index)
    result = bloomlink.link(a, b)
    labels = index if index.is_unique and index.nlevels == 1 else range(200)
    assert list(result.links["id_a"]) == list(labels[100:])
    joined = result.join("left")
    pd.testing.assert_index_equal(joined.index, index)
    assert list(joined["id"].iloc[100:]) == [f"b{n}" for n in range(100, 200)]
    assert bloomlink.explain(result, labels[100], "b100").details["linked"]
    truth = pd.DataFrame({"id_a": labels[100:], "id_b": [f"b{n}" for n in range(100, 200)]})
    assert bloomlink.evaluate(result, truth=truth).details["f1"]["value"] == 1


def test_a_named_index_is_a_column(a: pd.DataFrame, b: pd.DataFrame) -> None:
    result = bloomlink.link(a.set_index("id"), b.set_index("id"))
    assert rows(result.links, "id_a", "id_b") == TRUE_PAIRS
    assert list(result.join()["id"].items()) == TRUE_PAIRS


@pytest.mark.parametrize(
    "ids",
    [
        pd.Series([2**64 - 1 - n for n in range(200)], dtype="uint64"),
        pd.Series(range(2**62, 2**62 + 200), dtype="Int64"),
        pd.Series(range(-100, 100), dtype="int8"),
        pd.Series(range(200), dtype="float64"),
        pd.Series([f"{n:05}" for n in range(200)], dtype="category"),
        pd.Series([f'-x "{n}",' for n in range(200)], dtype="string"),
    ],
)
def test_ids_keep_their_type(kind: Kind, a: pd.DataFrame, b: pd.DataFrame, ids: "pd.Series[Any]") -> None:
    frame = kind(a.assign(id=ids))
    result = bloomlink.link(frame, kind(b), config={"a": {"id": "id"}})
    assert pa.table(result.links)["id_a"].type == pa.table(frame)["id"].type
    assert rows(result.links, "id_a") == rows(result.join(), "id_a") == rows(frame, "id")[100:]


def test_odd_pandas_columns_pass(a: pd.DataFrame, b: pd.DataFrame) -> None:
    odd = pd.DataFrame(
        {
            "mixed": [1, "x", None, 2.5] * 50,
            "huge": [2**70] * 200,
            "month": pd.period_range("2000-01", periods=200, freq="M"),
            "band": pd.cut(range(200), 3),
            "nothing": None,
            "wait": pd.to_timedelta(range(200), unit="D"),
            5: True,
        }
    )
    a = pd.concat([a, odd, odd[["mixed"]]], axis=1)
    joined = bloomlink.link(a, b).join("left")
    pd.testing.assert_frame_equal(joined.iloc[:, 5:13], a.iloc[:, 5:], check_column_type=False)
    assert joined["id_b"].count() == 100


def test_sorting_a_frame_later_changes_no_join(a: pd.DataFrame, b: pd.DataFrame) -> None:
    a = a.drop(columns="id")
    result = bloomlink.link(a, b)
    a.sort_values("name", inplace=True)
    joined = result.join()
    assert list(joined["birth_date_a"]) == list(joined["birth_date_b"])


def test_no_links(kind: Kind, a: pd.DataFrame, b: pd.DataFrame) -> None:
    result = bloomlink.link(kind(a.iloc[:100]), kind(b))
    assert rows(result.links, "id_a", "id_b", "probability") == []
    assert len(result.join()) == 0
    assert rows(result.join("left"), "id_b") == [(None,)] * 100


def test_candidates_and_unlinked_rows(kind: Kind, a: pd.DataFrame, b: pd.DataFrame) -> None:
    result = bloomlink.link(kind(a), kind(b.drop(columns="id")), candidates=True, unlinked=True, threshold=0.9999)
    linked = rows(result.links, "linked").count((True,))
    assert len(result.join()) == linked
    assert len(result.join("left")) == 200
    unlinked_b = {row for file, row in rows(result.unlinked, "file", "id") if file == "b"}
    assert unlinked_b == set(range(200)) - {row for (row,) in rows(result.join(), "id_b")}


def test_draws(kind: Kind, a: pd.DataFrame, b: pd.DataFrame) -> None:
    joined = bloomlink.link(kind(a), kind(b), draws=3, seed=1).join()
    assert len(set(rows(joined, "draw"))) == 3
    assert set(rows(joined, "id_a", "id_b")) >= set(TRUE_PAIRS)


def test_kinds_and_paths_mix(a: pd.DataFrame, b: pd.DataFrame) -> None:
    b.to_csv("b.csv", index=False)
    lazy: Any = pl.from_pandas(a).lazy()
    assert rows(bloomlink.link(lazy, b).join(), "id_a", "id_b") == TRUE_PAIRS
    result = bloomlink.link(a, Path("b.csv"))
    assert rows(result.join(), "id", "id_b") == TRUE_PAIRS
    with pytest.raises(TypeError, match="not paths"):
        result.join("right")


def test_paths_need_no_library(b: pd.DataFrame, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(_frames, "find_spec", lambda _: None)
    b.to_csv("b.csv", index=False)
    assert bloomlink.link("b.csv", "b.csv").links["id_b"] == list(b["id"])
