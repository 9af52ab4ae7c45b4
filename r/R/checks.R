# The calls that check a register or a result, whose tables and options they reuse.

options_of_reading <- c("config", "encoding", "sheet")
options_shaping_the_result <- c("keep", "report", "bias_by", "unlinked", "candidates", "draws", "seed")

# Returns the job behind a result. Rows that were added to a register are checked there, among all the others.
subject_of <- function(result) {
  if (inherits(result, "bloomlink_register")) {
    return(list(register = result))
  }
  done <- attr(result, "job")
  if (is.null(done)) {
    refuse("give the result of link or dedupe, or a register, not ", class(result)[1])
  }
  if (is.null(done$register)) done else done["register"]
}

explain <- function(result, id_a, id_b, ...) {
  done <- subject_of(result)
  job <- local_job()
  inherited <- done$options[!names(done$options) %in% options_shaping_the_result]
  inherited$dedupe <- identical(done$command, "dedupe")
  paths <- c(done$register, place(job, done$inputs, isTRUE(done$named)))
  ids <- c(name_row(done, id_a, 1), name_row(done, id_b, 2))
  job_run_for_text(job, "explain", c(paths, ids), override(inherited, list(...)))
}

name_row <- function(done, row, side) {
  has_source <- length(row) == 2
  id <- if (has_source) row[[2]] else row
  if (length(id) != 1 || is.na(id)) {
    refuse("give one id for each row")
  }
  if (identical(done$command, "link") || length(done$inputs) == 1) {
    return(programs_ids(done$inputs[[min(side, length(done$inputs))]], id))
  }
  if (!has_source) {
    refuse("there are several sources; give each row as list(source, id)")
  }
  source <- as.character(row[[1]])
  paste0(source, ":", programs_ids(if (is.null(done$register)) source_of(done, source), id))
}

source_of <- function(done, name) {
  if (!name %in% names(done$inputs)) {
    refuse("there is no source ", name, "; there are ", paste(names(done$inputs), collapse = ", "))
  }
  done$inputs[[name]]
}

evaluate <- function(result, ...) {
  done <- subject_of(result)
  job <- local_job()
  options <- list(...)
  check_labels(done$inputs, options)
  if (is.data.frame(options[["truth"]]) && any_numbered(done$inputs)) {
    options$truth <- with_programs_ids(done, options$truth)
  }
  job_run_for_text(job, "evaluate", files_to_check(job, done), with_reading(done, options))
}

# Puts the program's row numbers in place of the row names that stand for ids in a frame that has none.
with_programs_ids <- function(done, frame) {
  frame <- as.list(frame)
  is_link <- done$command == "link"
  if (!all(c("id_a", "id_b") %in% names(frame)) && (is_link || !"id" %in% names(frame))) {
    refuse("a table has no id column, so this frame must name its rows under id_a and id_b")
  }
  for (column in intersect(c("id", "id_a", "id_b"), names(frame))) {
    ids <- cell_text(frame[[column]])
    sources <- frame[[sub("id", "source", column, fixed = TRUE)]]
    if (is.null(sources)) {
      sources <- rep(names(done$inputs)[if (is_link && column == "id_b") 2 else 1], length(ids))
    }
    for (source in unique(as.character(sources))) {
      own <- which(sources == source)
      ids[own] <- programs_ids(source_of(done, source), ids[own])
    }
    frame[[column]] <- ids
  }
  new_frame(frame, "data.frame")
}

review <- function(result, labels = "labels.csv", ...) {
  done <- subject_of(result)
  if (!is_path(labels)) {
    refuse("labels is the path of the file in which to save the decisions")
  }
  job <- local_job()
  job_execute(job, "review", files_to_check(job, done), with_reading(done, list(labels = labels, ...)), serving = TRUE)
  labels
}

files_to_check <- function(job, done) {
  if (!is.null(done$register)) {
    return(unclass(done$register))
  }
  c(job_table(job, "result", done$written), place(job, done$inputs, done$named))
}

with_reading <- function(done, options) {
  override(done$options[names(done$options) %in% options_of_reading], options)
}
