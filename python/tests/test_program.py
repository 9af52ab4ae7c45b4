"""Options, messages, interrupts and temporary files."""

import os
import signal
import stat
import subprocess
import sys
import urllib.request
from pathlib import Path
from typing import Any

import pandas as pd
import pytest

import bloomlink
from bloomlink import _job, _program


def test_a_failure_has_the_programs_message(a: pd.DataFrame) -> None:
    with pytest.raises(bloomlink.Error, match="absent.csv"):
        bloomlink.link(a, "absent.csv")
    with pytest.raises(bloomlink.Error, match=r"^b\.parquet"):
        bloomlink.link(a, a.iloc[:0])
    with pytest.raises(bloomlink.UsageError, match="between 0 and 1"):
        bloomlink.link(a, a, threshold=2)
    with pytest.raises(bloomlink.UsageError, match="unknown flag: --tresh-old"):
        bloomlink.link(a, a, tresh_old=2)
    with pytest.raises(bloomlink.Error, match="unknown command"):
        bloomlink.run("lnk")
    with pytest.raises(TypeError, match="not list"):
        bloomlink.link(a, [1])
    with pytest.raises(TypeError, match="output is not an option"):
        bloomlink.link(a, a, output="links.csv")


def test_a_warning_points_to_the_caller(a: pd.DataFrame) -> None:
    bloomlink.run("index", a, output="a.index")
    with pytest.warns(bloomlink.LinkageWarning, match="not in the index: 5") as caught:
        summary = bloomlink.run("index", pd.DataFrame({"id": [5]}), remove="a.index")
    assert caught[0].filename == __file__
    assert summary.warnings == [str(caught[0].message)]


@pytest.mark.parametrize("text", ["-", "--help", 'a, "b"', "$(x) 'y' *", "mãe = \\ <b>"])
def test_text_stays_text(a: pd.DataFrame, b: pd.DataFrame, text: str) -> None:
    b.to_csv(text, index=False)
    result = bloomlink.link(a.assign(**{text: "kept"}), text, keep=[text], config={"a": {text: "ignore"}})
    assert list(result.links[text + "_a"]) == ["kept"] * 100
    assert "<b>" not in result._repr_html_()


def test_a_config_makes_the_round_trip(a: pd.DataFrame, b: pd.DataFrame) -> None:
    config = bloomlink.inspect(a, b)
    assert "# from the header" in repr(config)
    config["a"]["mother_name"] = config["b"]["mother_name"] = "ignore"
    columns = bloomlink.link(a, b, config=config).summary.details["files"][0]["columns"]
    assert {c["header"]: c["role"] for c in columns}["mother_name"] == "ignore"


def test_a_notebook_shows_the_summary_and_the_report(a: pd.DataFrame, b: pd.DataFrame, scratch: Path) -> None:
    result = bloomlink.link(a, b, report="report.html")
    assert "200 read: 100 linked" in repr(result)
    assert "200 read: 100 linked" in result._repr_html_()
    assert "&lt;svg" in result._repr_html_()
    assert "<svg" in Path("report.html").read_text()
    assert "<svg" in bloomlink.link(a, b).report
    assert "sex" in bloomlink.link(a, b, bias_by=["sex"]).report
    assert str(scratch) not in result._repr_html_() + Path("report.html").read_text()


def test_only_the_user_can_read_the_files(a: pd.DataFrame, scratch: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    modes: list[int] = []

    def execute(*arguments: Any) -> None:  # noqa: ANN401
        _program.execute(*arguments)
        modes.extend(stat.S_IMODE(path.stat().st_mode) for path in scratch.rglob("*"))

    monkeypatch.setattr(_job, "execute", execute)
    bloomlink.link(a, a, config={"missing": ["X"]})
    assert set(modes) == {0o600, 0o700}


def test_a_long_job_shows_progress(
    a: pd.DataFrame, capsys: pytest.CaptureFixture[str], monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(_program, "_SECONDS_BEFORE_PROGRESS", 0)
    bloomlink.link(a, a, quiet=True)
    assert capsys.readouterr().err == ""
    bloomlink.link(a, a)
    assert "%" in capsys.readouterr().err


def python(script: str, scratch: Path) -> "subprocess.Popen[str]":
    start = "import signal, bloomlink, pandas; signal.signal(signal.SIGINT, signal.default_int_handler); "
    environment = {**os.environ, "TMPDIR": str(scratch)}
    pipe = subprocess.PIPE
    return subprocess.Popen(
        [sys.executable, "-c", start + script], env=environment, stdout=pipe, stderr=pipe, text=True
    )


def test_an_interrupt_stops_the_program(a: pd.DataFrame, scratch: Path) -> None:
    a.to_csv("a.csv", index=False)
    os.mkfifo("pipe")
    process = python("bloomlink.link(pandas.read_csv('a.csv'), 'pipe')", scratch)
    with open("pipe", "wb", buffering=0) as pipe:  # opens once the program reads it
        process.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in process.communicate()[1]
        with pytest.raises(BrokenPipeError):
            pipe.write(b"x")


def test_review_serves_until_interrupted(a: pd.DataFrame, b: pd.DataFrame, scratch: Path) -> None:
    a.to_pickle("a.pickle")
    b.to_pickle("b.pickle")
    link = "bloomlink.link(pandas.read_pickle('a.pickle'), pandas.read_pickle('b.pickle'))"
    process = python(f"print(bloomlink.review({link}, 'mine.csv', sample=5))", scratch)
    assert process.stdout
    address = next(line for line in process.stdout if line.startswith("http://127.0.0.1")).strip()
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address) as page:
        assert page.status == 200
    process.send_signal(signal.SIGINT)
    said = process.communicate()[0]
    assert "judged 0 of 5 pairs" in said
    assert said.endswith("\nmine.csv\n")


def test_labels_are_obeyed(a: pd.DataFrame, b: pd.DataFrame) -> None:
    labels = pd.DataFrame({"id_a": [2**62 + 100], "id_b": ["b100"], "label": ["not"]})
    assert "b100" not in set(bloomlink.link(a, b, labels=labels).links["id_b"])
    with pytest.raises(ValueError, match="need tables with ids"):
        bloomlink.link(a.drop(columns="id"), b, labels=labels.assign(id_a=100))


def test_a_saved_model_gives_the_same_links(a: pd.DataFrame, b: pd.DataFrame) -> None:
    bloomlink.train(a, b, output="people.model")
    pd.testing.assert_frame_equal(bloomlink.link(a, b, model="people.model").links, bloomlink.link(a, b).links)


def test_private_linkage(a: pd.DataFrame, b: pd.DataFrame) -> None:
    bloomlink.keygen("project.key")
    bloomlink.encode(a, key="project.key", output="a.sealed")
    bloomlink.encode(b, key="project.key", output="b.sealed")
    assert bloomlink.audit("a.sealed", source=a).text
    with pytest.raises(ValueError, match="link_sealed"):
        bloomlink.link("a.sealed", "b.sealed")
    bloomlink.link_sealed("a.sealed", "b.sealed", output="linked.pairs")
    links = bloomlink.lookup(bloomlink.lookup("linked.pairs", "a.lookup.csv"), "b.lookup.csv")
    assert len(links) >= 95
    assert all(f"b{int(x) - 2**62}" == y for x, y in zip(links["id_a"], links["id_b"], strict=True))


def test_clks(a: pd.DataFrame, b: pd.DataFrame) -> None:
    bloomlink.keygen("project.key")
    bloomlink.encode(a, key="project.key", output="a.json", clk=True)
    bloomlink.encode(b, key="project.key", output="b.json", clk=True)
    assert len(bloomlink.link("a.json", "b.json", threshold=0.9, report=True).links) == 100
