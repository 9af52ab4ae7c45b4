# The steps of a linkage in which no names are exchanged.

keygen <- function(output, ...) {
  job <- local_job()
  job_run(job, "keygen", NULL, list(...), output = output)
  invisible(output)
}

encode <- function(table, key, output, ...) {
  job <- local_job()
  options <- list(...)
  job_run(job, "encode", job_table(job, "a", table, options[["encoding"]]), options, key = key, output = output)
}

audit <- function(encoded, source, ...) {
  job <- local_job()
  options <- list(...)
  findings <- job_file(job, "findings.txt")
  source <- job_table(job, "source", source, options[["encoding"]])
  tryCatch(
    job_run_for_text(job, "audit", job_table(job, "encoded", encoded), options, findings, source = source),
    bloomlink_error = function(error) {
      error$message <- trimws(paste0(error$message, "\n", job_text(job, findings)))
      stop(error)
    }
  )
}

link_sealed <- function(sealed, output, ...) {
  if (!is.character(sealed)) {
    refuse("give the sealed files as a vector of paths")
  }
  run("link", sealed, ..., output = output)
}

is_sealed <- function(table) {
  magic <- charToRaw("bloomlink sealed 2\n")
  # A pipe has no size, and must be left unread.
  is_path(table) && utils::file_test("-f", table) && file.size(table) > 0 &&
    identical(readBin(table, "raw", length(magic)), magic)
}

lookup <- function(links, lookup_file, ...) {
  if (inherits(links, "bloomlink_linkage")) {
    links <- links$links
  }
  job <- local_job()
  paths <- c(job_table(job, "links", links), job_table(job, "lookup", lookup_file))
  new_frame(job_run_for_frame(job, "lookup", paths, list(...))$written, kind_of(list(links)))
}
