# The calls that link tables.

link <- function(a, b, ...) {
  if (is_sealed(a)) {
    refuse("sealed files give no links until an owner's lookup; call link_sealed(c(a, b), output = ...)")
  }
  job <- local_job()
  options <- list(...)
  unlinked <- if (isTRUE(options[["unlinked"]])) list(unlinked = job_file(job, "unlinked.csv"))
  done <- decide(job, "link", list(a = a, b = b), FALSE, options, unlinked)
  links <- done$written
  for (input in Filter(function(input) input$is_frame, done$inputs)) {
    column <- paste0("id_", input$name)
    links[[column]] <- callers_ids(input, links[[column]])
  }
  parts <- list(links = new_frame(links, done$kind))
  if (!is.null(unlinked)) {
    rows <- read_result(unlinked$unlinked)
    rows$id <- callers_ids_by_source(done$inputs, rows$file, rows$id)
    rows$best_candidate <- callers_ids_by_source(done$inputs, chartr("ab", "ba", rows$file), rows$best_candidate)
    parts$unlinked <- new_frame(rows, done$kind)
  }
  new_result(parts, done, "bloomlink_linkage")
}

dedupe <- function(tables, ...) {
  job <- local_job()
  options <- list(...)
  if ("source" %in% names(options)) {
    refuse("the sources are named by the names of a list of tables; leave source out")
  }
  named <- is_list_of_tables(tables)
  new_clusters(decide(job, "dedupe", if (named) tables else list(a = tables), named, options))
}

# Returns what went into a job, and what came out with the program's ids.
decide <- function(job, command, tables, named, options, own = NULL) {
  if (isTRUE(options[["report"]])) {
    refuse("report is the path of the page to write, as in report = \"report.html\"")
  }
  inputs <- new_inputs(tables, options)
  done <- job_run_for_frame(job, command, place(job, inputs, named), override(options, own))
  columns <- done$summary$details[["files"]]$columns
  id_header <- function(i) {
    own <- if (i <= length(columns)) columns[[i]]
    own$header[own$role == "id"][1]
  }
  inputs <- Map(with_ids, inputs, lapply(seq_along(inputs), id_header))
  check_labels(inputs, options)
  c(done, list(command = command, inputs = inputs, named = named, options = options, kind = kind_of(tables)))
}

override <- function(options, others) {
  c(options[setdiff(seq_along(options), which(names(options) %in% names(others)))], others)
}

new_result <- function(parts, done, class) {
  structure(c(parts, list(summary = done$summary)), job = done, class = c(class, "bloomlink_result"))
}

new_clusters <- function(done) {
  clusters <- done$written
  if ("source" %in% names(clusters)) {
    clusters$id <- callers_ids_by_source(done$inputs, clusters$source, clusters$id)
  } else {
    clusters$id <- callers_ids(done$inputs[[1]], clusters$id)
    clusters$cluster <- callers_ids(done$inputs[[1]], clusters$cluster)
  }
  new_result(list(clusters = new_frame(clusters, done$kind)), done, "bloomlink_clusters")
}

report <- function(result, file, ...) {
  done <- attr(result, "job")
  if (is.null(done$command)) {
    refuse("give the result of link or dedupe")
  }
  job <- local_job()
  options <- override(done$options, list(..., report = file, unlinked = NULL))
  job_run(job, done$command, place(job, done$inputs, done$named), options, output = job_file(job, "result.csv"))
  invisible(file)
}

train <- function(a, b = NULL, ..., output) {
  job <- local_job()
  options <- list(...)
  job_run(job, "train", place_one_or_two(job, a, b, options), options, output = output)
}

run <- function(command, tables = list(), ...) {
  job <- local_job()
  options <- list(...)
  tables <- if (is.data.frame(tables)) list(tables) else as.list(tables)
  names(tables) <- sprintf("table%d", seq_along(tables))
  paths <- if (length(tables) > 0) place(job, new_inputs(tables, options), FALSE)
  job_run(job, command, paths, options)
}
