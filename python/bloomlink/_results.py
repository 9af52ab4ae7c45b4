"""What link and dedupe return."""

import html
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from ._frames import Column, Columns, Frame, Library, Rows, cell_text
from ._inputs import Input, place
from ._job import Job, Summary

F = TypeVar("F")


class Run(NamedTuple):
    """What went into a job, and what came out."""

    inputs: Sequence[Input]
    # Whether the tables came in a dict.
    named: bool
    options: Mapping[str, object]
    summary: Summary
    # The result with the program's ids.
    written: Frame
    report: Callable[[], str]


class Result:
    """A job that is done."""

    def __init__(self, run: Run) -> None:
        self.summary, self._report = run.summary, run.report
        self._inputs, self._options, self._written, self._named = run.inputs, run.options, run.written, run.named
        self._library: Library = run.inputs[0].library

    @cached_property
    def report(self) -> str:
        """The HTML page of methods, modelled errors and checks for bias, or "" if the job has none.

        Outside a notebook the job runs again to make it, unless the option `report` asked for it.
        """
        return self._report()

    def __repr__(self) -> str:
        return repr(self.summary)

    def _repr_html_(self) -> str:
        page = f"<pre>{html.escape(repr(self))}</pre>"
        if self.report:
            # The frame keeps the report's styles out of the notebook.
            style = "width:100%;height:40em;border:1px solid #ccc;background:#fff"
            page += f'<iframe sandbox title="Report" style="{style}" srcdoc="{html.escape(self.report)}"></iframe>'
        return page

    def _paths(self, job: Job) -> list[str]:
        return place(job, self._inputs, self._named)

    def _by_source(self, sources: Column, texts: Column) -> Column:
        """Return the callers' ids of rows from several inputs, as text if their types differ."""
        values = self._library.values(texts)
        for each, lines in zip(self._inputs, self._lines(sources), strict=True):
            for line, value in zip(lines, each.callers_id_values([values[line] for line in lines]), strict=True):
                values[line] = value
        if len(set(map(type, values))) > 1:
            values = [None if value is None else cell_text(value) for value in values]
        return self._library.column(values)

    def _lines(self, sources: Column) -> list[list[int]]:
        """Return for each input the lines of a result that name it."""
        names = self._library.values(sources)
        return [[line for line, name in enumerate(names) if name == each.name] for each in self._inputs]


class Linkage(Result, Generic[F]):
    """The result of `link`.

    `links` has id_a, id_b, probability, weight and stage. An id has the type of its column. Where a frame has no
    id column it is the row's label in pandas' index, or else its position from 0.
    `unlinked` lists the rows without a link, and why, if `unlinked=True` asked for them.
    """

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        columns = dict(self._library.columns(run.written))
        for each in run.inputs:
            if each.is_frame:
                columns["id_" + each.name] = each.callers_ids(columns["id_" + each.name])
        self.links: F = self._library.frame(list(columns.items()))
        self.unlinked: F | None = None

    def _set_unlinked(self, written: Frame) -> None:
        columns = dict(self._library.columns(written))
        files = columns["file"]
        others = self._library.column(["b" if file == "a" else "a" for file in self._library.values(files)])
        columns["id"] = self._by_source(files, columns["id"])
        columns["best_candidate"] = self._by_source(others, columns["best_candidate"])
        self.unlinked = self._library.frame(list(columns.items()))

    def join(self, how: Literal["inner", "left", "right", "outer"] = "inner") -> F:
        """Return the linked rows side by side, with their own columns and types, and then the links' columns.

        "left" adds the rows of A without a link, "right" those of B, and "outer" both. The rows and the pandas
        index follow A, or B for "right"; "outer" has a new index. A name that occurs twice gets _a or _b.
        Candidates that were not linked count as no link.
        """
        if how not in _WHOLE_SIDES:
            raise ValueError(f"how is inner, left, right or outer, not {how!r}")
        written = dict(self._library.columns(self._written))
        lines, rows = self._joined_rows(written, how)
        leader = None if how == "outer" else self._inputs[1 if how == "right" else 0]
        parts: list[tuple[str, Columns]] = []
        for each in self._inputs:
            if not each.is_frame:
                continue
            own = self._library.columns(each.table) if each is leader else self._library.all_columns(each.table)
            parts.append(("_" + each.name, [(name, self._library.take(c, rows[each.name])) for name, c in own]))
            del written["id_" + each.name]
        added = [("id_" + each.name, self._library.take(each.ids, rows[each.name])) for each in self._inputs
                 if each.is_numbered]  # fmt: skip
        added += [(name, self._library.take(column, lines)) for name, column in written.items()]
        index_from = (leader.table, rows[leader.name]) if leader and leader.is_frame else None
        joined: F = self._library.frame(_side_by_side(parts, added), index_from)
        return joined

    def _joined_rows(self, written: Mapping[str, Column], how: str) -> tuple[Column, dict[str, Column]]:
        """Return for each row of a join its line of the links, and its row of each frame."""
        frames = [each for each in self._inputs if each.is_frame]
        if not frames or not set(_WHOLE_SIDES[how]) <= {each.name for each in frames}:
            raise TypeError("join takes rows from frames, not paths; read the file first, or name its columns in keep")
        if "draw" in written and how != "inner":
            raise ValueError("each draw leaves other rows unlinked; join them with how='inner'")
        rows = {each.name: each.rows(self._library.values(written["id_" + each.name])) for each in frames}
        lines: list[int | None] = list(range(len(rows[frames[0].name])))
        if "linked" in written:
            lines = [line for line, linked in enumerate(self._library.values(written["linked"])) if linked]
        joined = {name: [own[line] for line in lines if line is not None] for name, own in rows.items()}
        for each in frames:
            if each.name in _WHOLE_SIDES[how]:
                rest = sorted(set(range(len(each.table))).difference(joined[each.name]))
                lines += [None] * len(rest)
                for name, own in joined.items():
                    own += rest if name == each.name else [None] * len(rest)
        order: Sequence[int] = range(len(lines))
        if how != "inner":
            keys = [len(lines) + line if row is None else row for line, row in enumerate(joined[_WHOLE_SIDES[how][0]])]
            order = sorted(order, key=keys.__getitem__)

        def ordered(rows: Rows) -> Column:
            return self._library.positions([rows[i] for i in order])

        return ordered(lines), {name: ordered(own) for name, own in joined.items()}


_WHOLE_SIDES = {"inner": "", "left": "a", "right": "b", "outer": "ab"}


def _side_by_side(parts: Sequence[tuple[str, Columns]], added: Columns) -> Columns:
    """Put frames' columns before the added ones. A name that occurs elsewhere gets its frame's suffix."""
    counts = Counter(name for _, columns in [*parts, ("", added)] for name in dict(columns))
    taken = set(counts)
    joined: Columns = []
    for suffix, columns in parts:
        for name, column in columns:
            if counts[name] > 1:
                while name in taken:
                    name = f"{name}{suffix}"
                taken.add(name)
            joined.append((name, column))
    return joined + added


class Clusters(Result, Generic[F]):
    """The result of `dedupe`, or of adding rows to a register.

    `clusters` has a line for each row, with its id, its cluster or person, and the probability that it is rightly
    placed. With several tables it starts with the source. Ids are as in `Linkage`.
    """

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        columns = dict(self._library.columns(run.written))
        if "source" in columns:
            columns["id"] = self._by_source(columns["source"], columns["id"])
        else:
            columns.update({name: run.inputs[0].callers_ids(columns[name]) for name in ("id", "cluster")})
        self.clusters: F = self._library.frame(list(columns.items()))

    def join(self) -> Any:  # noqa: ANN401
        """Return the frame with its own columns, types and index, and then each row's cluster and probability.

        If the job had a dict of frames, so does this.
        """
        if not all(each.is_frame for each in self._inputs):
            raise TypeError("join takes rows from frames, not paths; read the file first, or name its columns in keep")
        written = dict(self._library.columns(self._written))
        texts = self._library.values(written["id"])
        groups = self._lines(written["source"]) if "source" in written else [list(range(len(texts)))]
        added = [
            (name, column) for name, column in self._library.columns(self.clusters) if name not in ("source", "id")
        ]
        joined = {}
        for each, lines in zip(self._inputs, groups, strict=True):
            line_of_row = dict(zip(each.rows([texts[line] for line in lines]), lines, strict=True))
            rows = range(len(each.table))
            own_lines = self._library.positions([line_of_row.get(row) for row in rows])
            own_added = [(name, self._library.take(column, own_lines)) for name, column in added]
            columns = _side_by_side([("_a", self._library.columns(each.table))], own_added)
            joined[each.name] = self._library.frame(columns, (each.table, self._library.positions(rows)))
        return joined if self._named else joined[self._inputs[0].name]
