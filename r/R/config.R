# A config as a list, and as the TOML that the program reads.

inspect <- function(a, b = NULL, ...) {
  job <- local_job()
  options <- list(...)
  said <- job_run_for_text(job, "inspect", place_one_or_two(job, a, b, options), options)
  structure(said$details, class = "bloomlink_config", text = said$text, original = said$details)
}

print.bloomlink_config <- function(x, ...) {
  if (identical(x[names(x)], attr(x, "original"))) {
    cat(attr(x, "text"))
  } else {
    for (name in names(x)) {
      writeLines(c(sprintf("[%s]", name), toml_pairs(x[[name]]), ""))
    }
  }
  invisible(x)
}

toml_pairs <- function(table) {
  if (sum(nzchar(names(table))) < length(table)) {
    refuse("each item of a config needs a name, as in list(a = list(notes = \"ignore\"))")
  }
  table <- Filter(Negate(is.null), as.list(unclass(table)))
  sprintf("%s = %s", vapply(names(table), toml_value, ""), vapply(table, toml_value, ""))
}

toml_value <- function(value) {
  if (!is.null(names(value))) {
    return(sprintf("{ %s }", paste(toml_pairs(value), collapse = ", ")))
  }
  if (is.list(value) || length(value) != 1) {
    return(sprintf("[%s]", paste(vapply(value, toml_value, ""), collapse = ", ")))
  }
  if (is.na(value)) {
    refuse("a config cannot hold NA; leave that item out")
  }
  if (is.numeric(value) || is.logical(value)) {
    return(cell_text(value))
  }
  # TOML's strings are JSON's, but that the character DEL needs an escape.
  gsub("\x7f", "\\u007f", jsonlite::toJSON(cell_text(value), auto_unbox = TRUE)[[1]], fixed = TRUE)
}
