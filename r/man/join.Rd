\name{join}
\alias{join}
\alias{join.bloomlink_linkage}
\alias{join.bloomlink_clusters}
\title{Join a Result to Your Own Columns}
\description{
Takes the rows from the frames that the job was given, so that their types and attributes are kept.
}
\usage{
join(result, ...)
\method{join}{bloomlink_linkage}(result, how = "inner", ...)
\method{join}{bloomlink_clusters}(result, ...)
}
\arguments{
\item{result}{What \code{\link{link}}, \code{\link{dedupe}} or \code{\link{register_add}} returned.}
\item{how}{\code{"inner"} for the links, \code{"left"} for all rows of A, \code{"right"} for all of B, or
\code{"outer"} for both.}
\item{\dots}{Not used.}
}
\value{
For a linkage: A's columns, B's columns, and the probability, weight and stage. A name that occurs twice gets
\code{_a} or \code{_b}. Row names are A's, or B's for \code{"right"}; \code{"outer"} has none. Candidates that were
not linked count as no link.

For clusters: the frame with each row's cluster or person and its probability, or a list of such frames.
}
\examples{
patients <- read.csv(system.file("extdata", "patients.csv", package = "bloomlink"))
vaccinations <- read.csv2(system.file("extdata", "vaccinations.csv", package = "bloomlink"))
head(join(link(patients, vaccinations), how = "left"))
}
