\name{encode}
\alias{encode}
\alias{keygen}
\alias{audit}
\alias{link_sealed}
\alias{lookup}
\title{Link Without Exchanging Names}
\description{
One owner makes a key with \code{keygen}, and shares it with the other owner but never with the linker. Each seals a
table with \code{encode}, and checks with \code{audit} what the file gives away. The linker calls \code{link_sealed} on the
files. With \code{lookup}, each owner turns what that wrote into links with their own ids.
}
\usage{
keygen(output, ...)
encode(table, key, output, ...)
audit(encoded, source, ...)
link_sealed(sealed, output, ...)
lookup(links, lookup_file, ...)
}
\arguments{
\item{output}{The path to write.}
\item{table, source}{A data frame, a tibble, a data.table, or the path of any file that the program reads.}
\item{key}{The path of the key.}
\item{encoded}{The path of a sealed file.}
\item{sealed}{The paths of two or more sealed files.}
\item{links}{The path of the linker's file, or the other owner's result.}
\item{lookup_file}{The file that \code{encode} wrote beside the sealed one, which stays with its owner.}
\item{\dots}{Flags of the command, as named arguments: see \code{\link{link}}.}
}
\value{
\code{keygen} returns its path, \code{lookup} the links with your ids as text, and the others a summary.
A failed audit is an error that holds the findings.
}
\examples{
patients <- read.csv(system.file("extdata", "patients.csv", package = "bloomlink"))
vaccinations <- read.csv2(system.file("extdata", "vaccinations.csv", package = "bloomlink"))
folder <- tempfile()
dir.create(folder)
key <- keygen(file.path(folder, "project.key"))
sealed <- file.path(folder, c("a.sealed", "b.sealed"))
encode(patients, key, sealed[1])
encode(vaccinations, key, sealed[2])
link_sealed(sealed, file.path(folder, "ab.pairs"))
head(lookup(file.path(folder, "ab.pairs"), file.path(folder, "a.lookup.csv")))
}
