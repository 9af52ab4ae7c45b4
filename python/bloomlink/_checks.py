"""The calls that check a register or a result, whose tables and options they reuse."""

import os
from pathlib import Path

from ._frames import FilePath, Frame, cell_text, is_frame, library_of
from ._inputs import Input, check_labels
from ._job import Job, Summary
from ._register import Batch, Register
from ._results import Linkage, Result

_READING = ("config", "encoding", "sheet")
_SHAPING_THE_RESULT = ("keep", "report", "bias_by", "unlinked", "candidates", "draws", "seed")


def explain(result: Result | Register, id_a: object, id_b: object, **options: object) -> Summary:
    """Say why two rows are or are not one person. Among several sources, give each as (source, id)."""
    result = _subject(result)
    if isinstance(result, Register):
        with Job() as job:
            return job.run_for_text("explain", [os.fspath(result), _name_row(id_a), _name_row(id_b)], options)
    flags = {name: value for name, value in result._options.items() if name not in _SHAPING_THE_RESULT}
    if isinstance(result, Linkage):
        ids = [each.programs_id(row) for each, row in zip(result._inputs, (id_a, id_b), strict=True)]
    else:
        ids, flags["dedupe"] = [_name_row(row, result) for row in (id_a, id_b)], True
    with Job() as job:
        return job.run_for_text("explain", [*result._paths(job), *ids], flags | options)


def _subject(result: Result | Register) -> Result | Register:
    """Rows that were added to a register are checked there, among all the others."""
    if not isinstance(result, Result | Register):
        raise TypeError(f"give the result of link or dedupe, or a Register, not {type(result).__name__}")
    return result.register if isinstance(result, Batch) else result


def _name_row(row: object, result: Result | None = None) -> str:
    if result and len(result._inputs) == 1:
        return result._inputs[0].programs_id(row[-1] if isinstance(row, tuple) else row)
    if not isinstance(row, tuple) or len(row) != 2:
        raise TypeError("there are several sources; give each row as (source, id)")
    source, own_id = row
    return f"{source}:{_source(result, source).programs_id(own_id) if result else cell_text(own_id)}"


def _source(result: Result, name: object) -> Input:
    for each in result._inputs:
        if each.name == name:
            return each
    raise ValueError(f"there is no source {name!r}; there are {', '.join(each.name for each in result._inputs)}")


def evaluate(result: Result | Register, **options: object) -> Summary:
    """Measure a result against `truth`, a table of the true pairs or people, or the `labels` of a review."""
    result = _subject(result)
    if isinstance(result, Result):
        check_labels(result._inputs, options)
        if is_frame(options.get("truth")) and any(each.is_numbered for each in result._inputs):
            options["truth"] = _with_programs_ids(result, options["truth"])
    with Job() as job:
        return job.run_for_text("evaluate", _files(job, result), _reading(result) | options)


def _with_programs_ids(result: Result, frame: Frame) -> Frame:
    """Put the program's row numbers in place of the labels that stand for ids in a frame that has none."""
    library = library_of([frame])
    columns = dict(library.all_columns(library.adopt(frame)))
    is_link = isinstance(result, Linkage)
    if not ({"id_a", "id_b"} <= columns.keys() or "id" in columns and not is_link):
        raise ValueError("a table has no id column, so this frame must name its rows under id_a and id_b")
    for ending, side in (("", 0), ("_a", 0), ("_b", 1 if is_link else 0)):
        if "id" + ending not in columns:
            continue
        ids = library.values(columns["id" + ending])
        owners = [result._inputs[side]] * len(ids)
        if "source" + ending in columns:
            owners = [_source(result, name) for name in library.values(columns["source" + ending])]
        columns["id" + ending] = library.column([each.programs_id(row) for each, row in zip(owners, ids, strict=True)])
    return library.frame(list(columns.items()))


def review(result: Result | Register, labels: FilePath = "labels.csv", **options: object) -> Path:
    """Print the address of a page on which to judge a sample, and serve it until interrupted.

    Each decision is saved at once in `labels`, which is returned for `evaluate`, `link` and `dedupe`.
    """
    result = _subject(result)
    with Job() as job:
        job.execute("review", _files(job, result), _reading(result) | options | {"labels": labels}, serving=True)
    return Path(labels)


def _files(job: Job, result: Result | Register) -> list[str]:
    if isinstance(result, Register):
        return [os.fspath(result)]
    return [job.table("result", result._written, result._library), *result._paths(job)]


def _reading(result: Result | Register) -> dict[str, object]:
    return {} if isinstance(result, Register) else {k: v for k, v in result._options.items() if k in _READING}
