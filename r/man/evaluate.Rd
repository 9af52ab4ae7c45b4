\name{evaluate}
\alias{evaluate}
\alias{explain}
\alias{review}
\title{Check a Result}
\description{
\code{explain} says why two rows are or are not one person. \code{evaluate} measures a result against \code{truth}, a
table of the true pairs or people, or against the \code{labels} of a review. \code{review} prints the address of a page
on which to judge a sample, and serves it until you interrupt it. Each reuses the result's tables and options.
}
\usage{
explain(result, id_a, id_b, ...)
evaluate(result, ...)
review(result, labels = "labels.csv", ...)
}
\arguments{
\item{result}{What \code{\link{link}} or \code{\link{dedupe}} returned, or a \code{\link{register}}.}
\item{id_a, id_b}{Ids as the result has them. Among several sources, each is \code{list(source, id)}.}
\item{labels}{The file in which each decision is saved at once.}
\item{\dots}{Flags of the command, as named arguments: see \code{\link{link}}.}
}
\value{
\code{explain} and \code{evaluate} return a summary, with the figures in \code{details}. \code{review} returns
\code{labels}, for \code{evaluate}, \code{link} and \code{dedupe}.
}
\examples{
patients <- read.csv(system.file("extdata", "patients.csv", package = "bloomlink"))
vaccinations <- read.csv2(system.file("extdata", "vaccinations.csv", package = "bloomlink"))
result <- link(patients, vaccinations)
explain(result, "P01", "V02")
evaluate(result, truth = data.frame(id_a = c("P01", "P02"), id_b = c("V02", "V05")))
if (interactive()) evaluate(result, labels = review(result, tempfile(fileext = ".csv")))
}
