\name{inspect}
\alias{inspect}
\alias{train}
\title{Show What Is Made of Each Column, or Save a Model}
\description{
\code{inspect} returns the role of each column, as a config. \code{train} saves the model that \code{\link{link}} or
\code{\link{dedupe}} would learn, for their option \code{model}.
}
\usage{
inspect(a, b = NULL, ...)
train(a, b = NULL, ..., output)
}
\arguments{
\item{a, b}{A data frame, a tibble, a data.table, or the path of any file that the program reads.
\code{a} alone may be a named list of them.}
\item{\dots}{Flags of the command, as named arguments: see \code{\link{link}}.}
\item{output}{The path of the model.}
}
\value{
\code{inspect} returns a list to change and pass as \code{config}, which prints with the reasons.
\code{train} returns a summary.
}
\examples{
patients <- read.csv(system.file("extdata", "patients.csv", package = "bloomlink"))
vaccinations <- read.csv2(system.file("extdata", "vaccinations.csv", package = "bloomlink"))
config <- inspect(patients, vaccinations)
config
config$a$city <- config$b$cidade <- "ignore"
link(patients, vaccinations, config = config)
}
