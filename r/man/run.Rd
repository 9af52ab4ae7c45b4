\name{run}
\alias{run}
\alias{program}
\title{Run Any Other Command}
\description{
\code{run} runs any command of the program that has a summary.
}
\usage{
run(command, tables = list(), ...)
program()
}
\arguments{
\item{command}{Its name, such as \code{"index"}.}
\item{tables}{A frame, paths, or a list of frames and paths.}
\item{\dots}{Flags of the command, as named arguments: see \code{\link{link}}.}
}
\value{
\code{run} returns the summary, and \code{program} the path of the program inside the package.
}
\examples{
patients <- read.csv(system.file("extdata", "patients.csv", package = "bloomlink"))
run("index", patients, output = tempfile())
}
