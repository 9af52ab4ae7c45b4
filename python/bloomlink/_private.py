"""The steps of a linkage in which no names are exchanged."""

from ._frames import FilePath, Frame, library_of
from ._job import Job, Summary
from ._program import Error
from ._results import Linkage


def keygen(output: FilePath, **options: object) -> None:
    """Write a new key, to share with the other owner and never with the linker."""
    with Job() as job:
        job.run("keygen", [], options, output=output)


def encode(table: object, *, key: FilePath, output: FilePath, **options: object) -> Summary:
    """Write a sealed file for the linker, and beside it a lookup file that stays with you."""
    with Job() as job:
        return job.run("encode", [job.table("a", table)], options, key=key, output=output)


def audit(encoded: FilePath, *, source: object, **options: object) -> Summary:
    """Say what an encoded file gives away of its source. A failed check is an `Error` with the findings."""
    with Job() as job:
        findings = job.file("findings.txt")
        try:
            summary = job.run("audit", [job.table("encoded", encoded)], options, source=source, output=findings)
        except Error as error:
            if text := findings.read_text(encoding="utf-8"):
                error.add_note(job.tidy(text))
            raise
        return Summary(job.tidy(findings.read_text(encoding="utf-8")), summary.warnings, summary.details)


def link_sealed(*sealed: FilePath, output: FilePath, **options: object) -> Summary:
    """Do the linker's part for two or more sealed files. Each owner gives the output to `lookup`."""
    with Job() as job:
        return job.run("link", [job.table("sealed", path) for path in sealed], options, output=output)


def lookup(links: object, lookup_file: FilePath, **options: object) -> Frame:
    """Return the links with your ids, as text, given the linker's file or the other owner's result."""
    if isinstance(links, Linkage):
        links = links.links
    library = library_of([links])
    with Job() as job:
        paths = [job.table("links", links), job.table("lookup", lookup_file)]
        return job.run_for_frame("lookup", paths, options, library, "id_a,id_b")[1]
