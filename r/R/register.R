# A register of people, whose ids last.

register <- function(folder, frames = c("data.frame", "tibble", "data.table")) {
  if (!is_path(folder)) {
    refuse("a register is given by the path of its folder")
  }
  kind <- sub("tibble", "tbl_df", match.arg(frames), fixed = TRUE)
  # The path is absolute, so that it outlasts a change of the working directory.
  path <- file.path(normalizePath(dirname(folder), mustWork = FALSE), basename(folder))
  structure(path, kind = kind, class = "bloomlink_register")
}

as_register <- function(x) {
  if (inherits(x, "bloomlink_register")) x else register(x)
}

print.bloomlink_register <- function(x, ...) {
  cat("A register in ", x, "\n", sep = "")
  invisible(x)
}

register_add <- function(register, tables, source = NULL, ...) {
  register <- as_register(register)
  named <- is_list_of_tables(tables)
  if (named != is.null(source)) {
    refuse("name one table's source with source =, or give a named list of tables")
  }
  if (!named) {
    tables <- structure(list(tables), names = source)
  }
  job <- local_job()
  options <- list(...)
  inputs <- new_inputs(tables, options)
  done <- job_run_for_frame(job, "register add", c(register, place(job, inputs, TRUE)), options)
  inputs <- Map(with_ids, inputs, done$summary$details$id_columns)
  new_clusters(c(done, list(register = register, inputs = inputs, named = named, kind = kind_of(tables))))
}

register_export <- function(register, ...) {
  run_on_register(register, "export", list(...))$changes
}

register_log <- function(register, ...) {
  run_on_register(register, "log", list(...))$changes
}

register_decide <- function(register, labels, ...) {
  run_on_register(register, "decide", list(...), function(job) job_table(job, "labels", labels))
}

register_remove <- function(register, ids, source, ..., file = NULL) {
  if (missing(ids) == is.null(file)) {
    refuse("give either ids, or the file that lists them")
  }
  table <- if (is.null(file)) ids else file
  run_on_register(register, "remove", list(source = source, ...), function(job) {
    if (is.null(file) && !is.data.frame(table)) {
      return(job_file(job, "ids.txt", cell_text(table[!is.na(table)])))
    }
    job_table(job, "ids", table)
  })
}

register_rebuild <- function(register, ...) {
  run_on_register(register, "rebuild", list(...))
}

run_on_register <- function(register, command, options, place_table = function(job) NULL) {
  register <- as_register(register)
  job <- local_job()
  done <- job_run_for_frame(job, paste("register", command), c(register, place_table(job)), options)
  changes <- new_frame(done$written, attr(register, "kind"))
  structure(list(changes = changes, summary = done$summary), class = "bloomlink_result")
}
