\name{register}
\alias{register}
\alias{register_add}
\alias{register_export}
\alias{register_log}
\alias{register_decide}
\alias{register_remove}
\alias{register_rebuild}
\title{Keep People from Many Sources Under Ids That Last}
\description{
A register is a folder, which the first \code{register_add} makes. It also serves as a table for \code{\link{link}}.
}
\usage{
register(folder, frames = c("data.frame", "tibble", "data.table"))
register_add(register, tables, source = NULL, ...)
register_export(register, ...)
register_log(register, ...)
register_decide(register, labels, ...)
register_remove(register, ids, source, ..., file = NULL)
register_rebuild(register, ...)
}
\arguments{
\item{folder}{The path of the register.}
\item{frames}{The kind of frame in which its rows and changes are listed.}
\item{register}{A register, or its path.}
\item{tables}{A table, or a list of tables under the names of their sources.}
\item{source}{The name of one table's source, or of the source whose rows are erased.}
\item{labels}{A table of decisions, with \code{source_a}, \code{id_a}, \code{source_b}, \code{id_b} and \code{label}.}
\item{ids}{The rows to erase, as a vector of ids or a frame with the source's id column.}
\item{file}{In place of \code{ids}, the path of a file that lists them.}
\item{\dots}{Flags of the command, such as \code{project} for an export or \code{dry_run = TRUE} for a rebuild.}
}
\value{
\code{register_add} returns the added rows with their people, for \code{\link{join}}. \code{register_export} lists every
row with its person, and \code{register_log} every change of id; their ids are text. The others return a list of
\code{changes} and \code{summary}.
}
\examples{
patients <- read.csv(system.file("extdata", "patients.csv", package = "bloomlink"))
vaccinations <- read.csv2(system.file("extdata", "vaccinations.csv", package = "bloomlink"))
cohort <- register(tempfile())
register_add(cohort, patients, source = "patients")
head(join(register_add(cohort, vaccinations, source = "vaccinations")))
register_remove(cohort, "P04", source = "patients")
head(register_export(cohort))
}
