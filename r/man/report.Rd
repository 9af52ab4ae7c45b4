\name{report}
\alias{report}
\alias{print.bloomlink_result}
\alias{summary.bloomlink_result}
\alias{plot.bloomlink_linkage}
\alias{plot.bloomlink_clusters}
\title{Show a Result}
\description{
\code{print} and \code{summary} give the program's summary. \code{plot} draws the weights of links, or the sizes of
clusters. \code{report} runs the job again to write a page of methods, modelled errors and checks for bias; the
option \code{report} writes that page in the first run.
}
\usage{
report(result, file, ...)
\method{print}{bloomlink_result}(x, ...)
\method{summary}{bloomlink_result}(object, ...)
\method{plot}{bloomlink_linkage}(x, ...)
\method{plot}{bloomlink_clusters}(x, ...)
}
\arguments{
\item{result, x, object}{What \code{\link{link}} or \code{\link{dedupe}} returned.}
\item{file}{The path of the HTML page.}
\item{\dots}{For \code{report}, options such as \code{bias_by}. For \code{plot}, arguments of \code{\link{hist}} or
\code{\link{barplot}}.}
}
\value{
\code{summary} returns a list of \code{text}, \code{warnings} and \code{details}. The others invisibly return the path,
the result, the histogram and the table of sizes.
}
\examples{
patients <- read.csv(system.file("extdata", "patients.csv", package = "bloomlink"))
vaccinations <- read.csv2(system.file("extdata", "vaccinations.csv", package = "bloomlink"))
result <- link(patients, vaccinations)
summary(result)$details$false_links
plot(result)
report(result, tempfile(fileext = ".html"), bias_by = "sex")
}
