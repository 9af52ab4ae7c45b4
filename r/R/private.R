# The steps of a linkage in which no names are exchanged. The linker calls link on the two sealed files.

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

lookup <- function(links, lookup_file, ...) {
  if (inherits(links, "bloomlink_linkage")) {
    links <- links$links
  }
  job <- local_job()
  paths <- c(job_table(job, "links", links), job_table(job, "lookup", lookup_file))
  new_frame(job_run_for_frame(job, "lookup", paths, list(...))$written, kind_of(list(links)))
}
