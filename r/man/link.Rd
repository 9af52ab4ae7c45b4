\name{link}
\alias{link}
\alias{dedupe}
\alias{bloomlink}
\alias{bloomlink-package}
\title{Find the Same People in Two Tables, or Twice in One}
\description{
Works out what the columns hold, learns how one person's rows differ, and gives each link a probability.
It needs no rules and no labels.
}
\usage{
link(a, b, ...)
dedupe(tables, ...)
}
\arguments{
\item{a, b}{A data frame, a tibble, a data.table, or the path of any file that the program reads.}
\item{tables}{One such table, or a list of them under the names of their sources.}
\item{\dots}{Flags of the command, with underscores for dashes: \code{threshold = 0.9}, \code{cardinality = "1:1"},
\code{candidates = TRUE}, \code{quiet = TRUE}. A vector repeats a flag. A frame serves for a file, and a list for a
config: see \code{\link{inspect}}. \code{system2(program(), c("link", "--help"))} lists them all.}
}
\details{
An id in a result has the type of its column. Where a frame has no id column, it is the row's name, or its position
if the rows have no names. Either way \code{a[id, ]} is then the row. The ids of a path are text.

Factors and labelled vectors are compared by their labels, and date-times in their own time zone. Strings that are
marked as Latin-1 are converted. For unmarked strings in another encoding, name it in \code{encoding}.

A failure is a condition of class \code{bloomlink_error}, and a wrong argument also a \code{bloomlink_usage_error}.
A warning has the class \code{bloomlink_warning}. An interrupt stops the program. After two seconds a job shows its
progress as messages. Frames pass through files under \code{\link{tempdir}} that only you can read, and that are
deleted when the call ends.
}
\value{
A list, which can be printed, plotted and given to \code{\link{join}}. Its frames are of the first frame's kind.
\item{links}{From \code{link}: \code{id_a}, \code{id_b}, \code{probability}, \code{weight} and \code{stage}.}
\item{unlinked}{With \code{unlinked = TRUE}: the rows without a link, and why.}
\item{clusters}{From \code{dedupe}: each row's \code{id}, \code{cluster} and \code{probability}, after its
\code{source} if there are several.}
\item{summary}{The program's \code{text} and \code{warnings}, and its figures in \code{details}.}
}
\examples{
patients <- read.csv(system.file("extdata", "patients.csv", package = "bloomlink"))
vaccinations <- read.csv2(system.file("extdata", "vaccinations.csv", package = "bloomlink"))
result <- link(patients, vaccinations, threshold = 0.9)
result
head(result$links)

head(dedupe(list(patients = patients, vaccinations = vaccinations))$clusters)
}
