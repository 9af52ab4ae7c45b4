"""Several tables at once, and registers."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import bloomlink

Kind = Callable[[pd.DataFrame], Any]


def by_id(frame: object, column: str) -> dict[Any, Any]:
    table = pa.table(frame)
    return dict(zip(table["id"].to_pylist(), table[column].to_pylist(), strict=True))


def shared(in_a: dict[Any, Any], in_b: dict[Any, Any]) -> int:
    """Count the people of both tables who have one cluster."""
    return sum(in_a[2**62 + n] == in_b[f"b{n}"] for n in range(100, 200))


def test_dedupe_of_a_dict(kind: Kind, a: pd.DataFrame, b: pd.DataFrame) -> None:
    result = bloomlink.dedupe({"-births, 2020.v1": kind(a), "deaths": kind(b)})
    assert set(by_id(result.clusters, "source").values()) == {"-births, 2020.v1", "deaths"}
    births, deaths = result.join().values()
    assert shared(by_id(births, "cluster"), by_id(deaths, "cluster")) == 100
    assert result.summary.details["clusters"] == 300


def test_a_dict_names_paths_too(a: pd.DataFrame, b: pd.DataFrame) -> None:
    b.to_csv("b.csv.gz", index=False)
    clusters = bloomlink.dedupe({"births": a, "deaths": "b.csv.gz"}).clusters
    assert clusters["source"].value_counts().to_dict() == {"births": 200, "deaths": 200}
    assert set(bloomlink.inspect({"births": a, "deaths": b, "visits": b})) >= {"births", "deaths", "visits"}
    with pytest.raises(ValueError, match="cannot name a source"):
        bloomlink.dedupe({"../births": a, "deaths": b})


def test_checks_of_a_deduplication(people: pd.DataFrame) -> None:
    frame = people.iloc[[*range(300), *range(50)]].drop(columns="id").set_axis(range(1000, 1350))
    result = bloomlink.dedupe(frame)
    assert list(result.join()["cluster"]) == [*range(1000, 1300), *range(1000, 1050)]
    truth = pd.DataFrame({"id": frame.index, "entity": [*range(300), *range(50)]})
    assert bloomlink.evaluate(result, truth=truth).details["f1"]["value"] == 1
    assert bloomlink.explain(result, 1000, 1300).details["linked"]


def test_explain_across_sources(a: pd.DataFrame, b: pd.DataFrame) -> None:
    result = bloomlink.dedupe({"births": a.drop(columns="id"), "deaths": b})
    assert bloomlink.explain(result, ("births", 100), ("deaths", "b100")).details["linked"]
    assert not bloomlink.explain(result, ("births", 101), ("deaths", "b100")).details["linked"]


def test_register(kind: Kind, a: pd.DataFrame, b: pd.DataFrame) -> None:
    register = bloomlink.Register("cohort")
    births = by_id(register.add({"births": kind(a)}).join()["births"], "person")
    with pytest.warns(bloomlink.LinkageWarning, match="has the columns of births"):
        deaths = by_id(register.add(kind(b), source="deaths").join(), "person")
    assert shared(births, deaths) == 100
    assert type(register.export()) is type(kind(a))
    assert len(register.log()) == 0

    labels = {"source_a": ["births"], "id_a": [2**62 + 100], "source_b": ["deaths"], "id_b": ["b100"], "label": ["not"]}
    assert list(pa.table(register.decide(kind(pd.DataFrame(labels))).changes)["change"].to_pylist()) == ["split"]
    assert register.remove([2**62, 2**62 + 1], source="births").summary.details["removed"] == 2
    assert not register.rebuild(dry_run=True).summary.details["saved"]
    assert len(register.export(project="asthma")) == 398


def test_link_to_a_register(a: pd.DataFrame, b: pd.DataFrame) -> None:
    register = bloomlink.Register("cohort", frames="polars")
    register.add(a, source="births")
    assert isinstance(register.export(), pl.DataFrame)
    result = bloomlink.link(b, register)
    assert result.join("left")["probability"].count() == 100
    assert "<iframe" not in result._repr_html_()


def test_checks_of_a_register(a: pd.DataFrame, b: pd.DataFrame) -> None:
    register = bloomlink.Register("cohort")
    batch = register.add({"births": a, "deaths": b})
    assert bloomlink.explain(batch, ("births", 2**62 + 100), ("deaths", "b100")).details["linked"]
    births = pd.DataFrame({"source": "births", "id": a["id"].astype(str), "entity": range(200)})
    deaths = pd.DataFrame({"source": "deaths", "id": b["id"], "entity": b["id"].str[1:].astype(int)})
    assert bloomlink.evaluate(register, truth=pd.concat([births, deaths])).details["f1"]["value"] == 1
