"""A register of people, whose ids last."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from ._frames import FilePath, Frame, cell_text, is_frame, library_named, library_of
from ._inputs import place
from ._job import Job, Summary
from ._link import inputs_of
from ._results import Clusters, Run

_LOG_HEADER = "time,change,person,into,reason"


@dataclass(frozen=True, repr=False)
class Changes:
    """What a change to a register did: `changes` has the lines that it adds to the log."""

    summary: Summary
    changes: Frame

    def __repr__(self) -> str:
        return repr(self.summary)


class Batch(Clusters[Any]):
    """The rows that were added to a register, with their people."""

    register: "Register"


class Register(os.PathLike[str]):
    """The register in a folder, which the first `add` makes. It serves as a table for `link`.

    Its frames are of the library that `frames` names, or else of the last that it was given.
    """

    def __init__(self, folder: FilePath, frames: Literal["pandas", "polars", "pyarrow"] | None = None) -> None:
        self.folder = Path(folder).absolute()
        self._chosen = frames
        self._library = library_named(frames) if frames else None

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        return f"Register({str(self.folder)!r})"

    def add(self, tables: object, source: str | None = None, **options: object) -> Batch:
        """Add a table to a source, or a dict of tables to theirs, and return the rows with their people."""
        if isinstance(tables, Mapping) and source is None:
            inputs = inputs_of(tables)
        elif source is not None:
            inputs = inputs_of({source: tables})
        else:
            raise TypeError("name the table's source with source=, or give a dict of tables")
        if not self._chosen and any(each.is_frame for each in inputs):
            self._library = inputs[0].library
        with Job() as job:
            paths = [os.fspath(self), *place(job, inputs, named=True)]
            summary, written = job.run_for_frame("register add", paths, options, inputs[0].library, "source,id,person")
        for each, header in zip(inputs, summary.details["id_columns"], strict=True):
            each.id_header = header
        batch = Batch(Run(inputs, source is None, options, summary, written, lambda: ""))
        batch.register = self
        return batch

    def export(self, **options: object) -> Frame:
        """List every row with its person, or with its pseudonym in a `project`. Ids are text."""
        with Job() as job:
            return self._run(job, "export", [], options, "source,id,person,probability")[1]

    def log(self, **options: object) -> Frame:
        """List every change of id."""
        with Job() as job:
            return self._run(job, "log", [], options)[1]

    def decide(self, labels: object, **options: object) -> Changes:
        """Bind people by a table of decisions, with source_a, id_a, source_b, id_b and label."""
        with Job() as job:
            return Changes(*self._run(job, "decide", [job.table("labels", labels)], options))

    def remove(self, ids: object, source: str, **options: object) -> Changes:
        """Erase rows of a source, given as a list of ids or as a table with its id column."""
        with Job() as job:
            if isinstance(ids, Iterable) and not isinstance(ids, str) and not is_frame(ids):
                ids = job.text_file("ids.txt", "".join(cell_text(each) + "\n" for each in ids))
            return Changes(*self._run(job, "remove", [job.table("ids", ids)], {**options, "source": source}))

    def rebuild(self, **options: object) -> Changes:
        """Train anew and regroup every row. `dry_run=True` only lists what would change."""
        with Job() as job:
            return Changes(*self._run(job, "rebuild", [], options))

    def _run(
        self, job: Job, command: str, paths: Sequence[str], options: Mapping[str, object], header: str = _LOG_HEADER
    ) -> tuple[Summary, Frame]:
        library = self._library or library_of([])
        return job.run_for_frame("register " + command, [os.fspath(self), *paths], options, library, header)
