import random
import tempfile
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from bloomlink import _frames


@pytest.fixture(autouse=True)
def scratch(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Path]:
    """Each test works in a folder of its own, and must leave no temporary file."""
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield folder
    assert not list(folder.iterdir())


@pytest.fixture(params=["pandas", "pandas without pyarrow", "polars", "pyarrow"])
def kind(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> Callable[[pd.DataFrame], Any]:
    """Turns a pandas frame into each kind in turn."""
    if request.param == "pandas without pyarrow":
        monkeypatch.setattr(_frames, "find_spec", lambda _: None)
    if request.param == "polars":
        return pl.from_pandas
    if request.param == "pyarrow":
        return lambda frame: pa.Table.from_pandas(frame, preserve_index=False)
    return lambda frame: frame


@pytest.fixture
def people() -> pd.DataFrame:
    """300 invented people. Their ids are too large for a float to tell apart."""
    draw = random.Random(1)

    def name() -> str:
        return " ".join("".join(draw.choice("bcdfglmnprst") + draw.choice("aeiou") for _ in range(3)) for _ in range(2))

    born = [date(1940, 1, 1) + timedelta(draw.randrange(25000)) for _ in range(300)]
    return pd.DataFrame(
        {
            "id": range(2**62, 2**62 + 300),
            "name": [name() for _ in born],
            "mother_name": [None if i % 7 == 0 else name() for i in range(300)],
            "birth_date": pd.to_datetime(born),
            "sex": pd.Categorical([draw.choice("FM") for _ in born]),
        }
    )


@pytest.fixture
def a(people: pd.DataFrame) -> pd.DataFrame:
    return people.iloc[:200].copy()


@pytest.fixture
def b(people: pd.DataFrame) -> pd.DataFrame:
    """The last 100 people of A and 100 others, shuffled. The person with id 2**62 + n has the id "b" + n here."""
    frame = people.iloc[100:].sample(frac=1, random_state=1)
    frame["id"] = [f"b{n}" for n in frame.index]
    frame["name"] = [name[:-1] if i % 5 == 0 else name for i, name in enumerate(frame["name"])]
    return frame.reset_index(drop=True)
