# One run of the program: its private folder, its files and its flags.

summary_version <- 1

# Returns a folder that only its user can read, and that is gone when the calling function ends, however it does.
local_job <- function(caller = parent.frame()) {
  job <- tempfile("bloomlink-", tempdir(check = TRUE))
  removal <- bquote(suspendInterrupts(unlink(.(job), recursive = TRUE, expand = FALSE)))
  do.call(on.exit, list(removal, add = TRUE), envir = caller)
  dir.create(job, mode = "0700")
  job
}

# The program names a source after its file, so each file has a folder to itself.
job_path <- function(job, name) {
  if (grepl("^[.]|[/\\]", name)) {
    refuse(sub("[.][a-z]+$", "", name), " cannot name a source; give a name that would do for a file")
  }
  folder <- file.path(job, length(dir(job)) + 1)
  dir.create(folder, mode = "0700")
  file.path(folder, name)
}

job_file <- function(job, name, lines = character()) {
  path <- job_path(job, name)
  writeLines(lines, path, useBytes = TRUE)
  Sys.chmod(path, "0600")
  path
}

is_path <- function(x) {
  is.character(x) && length(x) == 1 && !is.na(x)
}

check_table <- function(table) {
  if (!is.data.frame(table) && !is_path(table)) {
    refuse("a table is a data frame or one path, not ", class(table)[1], " of length ", length(table))
  }
}

# Returns a table's path, having written it there if it is a frame.
job_table <- function(job, name, table, encoding = NULL) {
  check_table(table)
  if (is_path(table)) {
    return(if (table == "-") "./-" else path.expand(table))
  }
  path <- job_file(job, paste0(name, ".csv"))
  write_frame(table, path, encoding)
  path
}

# Returns a path from which the program takes this name for the table.
job_source <- function(job, name, table, encoding = NULL) {
  path <- job_table(job, name, table, encoding)
  if (is.data.frame(table) || !file.exists(path) || sub("[.][^.]*$", "", basename(path)) == name) {
    return(path)
  }
  alias <- job_path(job, paste0(name, ".table"))
  file.symlink(normalizePath(path), alias)
  alias
}

# Takes the job's folder out of texts.
job_tidy <- function(job, text) {
  gsub(paste0("\\Q", job, "\\E[/\\\\]\\d+[/\\\\]"), "", text, perl = TRUE)
}

job_flags <- function(job, name, value) {
  flag <- paste0("--", chartr("_", "-", name))
  if (is.null(value) || is.logical(value) && !anyNA(value)) {
    return(if (isTRUE(value)) flag)
  }
  if (is.data.frame(value)) {
    value <- job_table(job, name, value)
  } else if (is.list(value) && (name == "config" || !is.null(names(value)))) {
    value <- job_file(job, paste0(name, ".toml"), toml_pairs(value))
  }
  text <- cell_text(unlist(value))
  if (anyNA(text)) {
    refuse("the option ", name, " is NA")
  }
  if (name %in% c("keep", "bias_by")) {
    # The program splits these at commas.
    text <- sprintf('"%s"', gsub('"', '""', text, fixed = TRUE))
  }
  at_home <- startsWith(text, "~/")
  text[at_home] <- path.expand(text[at_home])
  sprintf("%s=%s", flag, text)
}

job_execute <- function(job, command, paths, options, serving = FALSE) {
  if (sum(nzchar(names(options))) < length(options)) {
    refuse("each option needs a name, as in threshold = 0.9")
  }
  flags <- unlist(Map(function(name, value) job_flags(job, name, value), names(options), options))
  arguments <- c(strsplit(command, " ", fixed = TRUE)[[1]], flags, "--", paths)
  execute(unname(arguments), function(text) job_tidy(job, text), serving)
}

# Runs a command with the caller's options and the package's own, and returns its summary.
job_run <- function(job, command, paths, options, ...) {
  own <- list(..., summary = job_file(job, "summary.json"))
  for (name in intersect(names(own), names(options))) {
    refuse(name, " is not an option here, since the call returns that result")
  }
  job_execute(job, command, paths, c(options, own))
  said <- jsonlite::read_json(own$summary, simplifyVector = TRUE)
  if (said$version != summary_version) {
    fail("the program ", said$program, " is not the one that came with this package; reinstall it")
  }
  if (is.data.frame(said$details[["files"]])) {
    said$details$files$path <- job_tidy(job, said$details$files$path)
  }
  summary <- list(text = job_tidy(job, said$text), warnings = job_tidy(job, said$warnings), details = said$details)
  structure(summary, class = "bloomlink_summary")
}

# Runs a command whose result is text, which becomes that of the summary.
job_run_for_text <- function(job, command, paths, options, output = job_file(job, "result.txt"), ...) {
  summary <- job_run(job, command, paths, options, output = output, ...)
  summary$text <- job_text(job, output)
  summary
}

job_text <- function(job, path) {
  job_tidy(job, paste0(readLines(path, encoding = "UTF-8"), "\n", collapse = "", recycle0 = TRUE))
}

job_run_for_frame <- function(job, command, paths, options) {
  output <- job_file(job, "result.csv")
  summary <- job_run(job, command, paths, options, output = output)
  list(summary = summary, written = read_result(output))
}
