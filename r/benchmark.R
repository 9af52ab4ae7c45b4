# Times the package against the command, on a folder with a.csv and b.csv.
#
# Usage: Rscript r/benchmark.R FOLDER [RUNS]
#
# Reading the CSV files into frames is not timed. Each line has the medians of the seconds on the clock and of CPU,
# the program's included.

arguments <- commandArgs(trailingOnly = TRUE)
paths <- file.path(arguments[1], c("a.csv", "b.csv"))
runs <- as.integer(c(arguments, 5)[2])
frames <- lapply(paths, data.table::fread, data.table = FALSE, na.strings = "")
few <- lapply(frames, head, 100)
command <- shQuote(c("link", "-q", paths, "-o", tempfile(fileext = ".csv")))

jobs <- list(
  command = function() stopifnot(system2(bloomlink::program(), command) == 0),
  "data frames" = function() bloomlink::link(frames[[1]], frames[[2]], quiet = TRUE),
  "100 rows" = function() bloomlink::link(few[[1]], few[[2]])
)
seconds <- function(job) {
  took <- system.time(job())
  c(clock = took[["elapsed"]], cpu = sum(took[names(took) != "elapsed"]))
}

# The jobs take turns, so that a busy moment hits them alike.
medians <- apply(replicate(runs, vapply(jobs, seconds, numeric(2))), 1:2, median)
line <- "%-12s %6.2f s  %5.2f x the command  %6.2f s of CPU"
writeLines(sprintf(line, names(jobs), medians[1, ], medians[1, ] / medians[1, 1], medians[2, ]))
