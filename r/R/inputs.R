# Goes between the program's ids, which are text, and the rows of the caller's frames.

# An input is a table that was given to a job. If it is a path, its ids stay as the program wrote them.
new_inputs <- function(tables, options) {
  if (length(tables) == 0 || sum(nzchar(unique(names(tables)))) < length(tables)) {
    refuse("give each table a name of its own, as in list(births = births, deaths = deaths)")
  }
  encodings <- if (length(options[["encoding"]]) > 0) as.list(options[["encoding"]]) else list(NULL)
  new_input <- function(name, table, encoding) {
    check_table(table)
    # A data.table may be sorted in place before the join.
    own <- if (inherits(table, "data.table")) data.table::copy(table) else table
    list(name = name, table = own, is_frame = is.data.frame(table), encoding = encoding)
  }
  Map(new_input, names(tables), tables, rep_len(encodings, length(tables)))
}

is_list_of_tables <- function(x) {
  is.list(x) && !is.data.frame(x)
}

# Returns the inputs' paths. If they are named, the program calls its sources by those names.
place <- function(job, inputs, named) {
  put <- if (named) job_source else job_table
  vapply(inputs, function(input) put(job, input$name, input$table, input$encoding), "")
}

place_one_or_two <- function(job, a, b, options) {
  named <- is_list_of_tables(a) && is.null(b)
  place(job, new_inputs(if (named) a else c(list(a = a), if (!is.null(b)) list(b = b)), options), named)
}

# Adds the caller's name for each row. Without an id column, the program numbers the rows from 1.
with_ids <- function(input, header) {
  input$is_numbered <- input$is_frame && !isTRUE(nzchar(header, keepNA = TRUE))
  if (input$is_numbered) {
    input$ids <- if (has_row_names(input$table)) rownames(input$table) else seq_len(nrow(input$table))
  } else if (input$is_frame) {
    columns <- flat_columns(input$table)
    headers <- as_read(names(columns), input$encoding)
    # The program calls a column with no name by its place.
    at <- match(header, ifelse(headers %in% c("", NA), paste("column", seq_along(headers)), headers))
    if (is.na(at)) {
      fail(input$name, ": the id ", header, " has no name of its own; give its column one")
    }
    input$ids <- columns[[at]]
  }
  input
}

# Spells values as the program has them once it has read them.
as_read <- function(values, encoding) {
  text <- cell_text(values, encoding)
  Encoding(text) <- "UTF-8"
  gsub("\r\n?", "\n", trimws(text, whitespace = "[\\h\\v]"))
}

any_numbered <- function(inputs) {
  any(vapply(inputs, function(input) isTRUE(input$is_numbered), NA))
}

# Returns the rows that the program's ids stand for.
rows_of <- function(input, texts) {
  if (input$is_numbered) as.integer(texts) else find_ids(input, texts)
}

find_ids <- function(input, texts) {
  ids <- cells(input$ids, input$encoding)
  if (is.character(ids)) {
    rows <- data.table::chmatch(texts, ids)
  } else if (is.object(ids)) {
    rows <- match(texts, as.character(ids))
  } else {
    rows <- match(suppressWarnings(as.numeric(texts)), ids, incomparables = NA)
  }
  given <- !is.na(texts)
  rows[!given] <- NA
  if (anyNA(rows[given])) {
    rows[given] <- match(texts[given], as_read(input$ids, input$encoding))
  }
  if (anyNA(rows[given])) {
    refuse(input$name, " has no row with the id ", texts[given & is.na(rows)][1])
  }
  rows
}

callers_ids <- function(input, texts) {
  if (input$is_frame) take(input$ids, rows_of(input, texts)) else texts
}

# Returns the callers' ids of rows from several inputs, as text if their types differ.
callers_ids_by_source <- function(inputs, sources, texts) {
  lines <- lapply(names(inputs), function(name) which(sources == name))
  parts <- Map(function(input, own) callers_ids(input, texts[own]), unname(inputs), lines)
  if (length(unique(lapply(parts, function(part) list(typeof(part), attributes(part))))) > 1) {
    parts <- Map(function(input, part) as_read(part, input$encoding), unname(inputs), parts)
  }
  take(do.call(c, parts), order(unlist(lines)))
}

programs_ids <- function(input, ids) {
  texts <- as_read(ids, input$encoding)
  if (isTRUE(input$is_numbered)) as.character(find_ids(input, texts)) else texts
}

# A frame of labels could name rows as the program numbers them or as the caller does, and nothing tells which.
check_labels <- function(inputs, options) {
  if (is.data.frame(options[["labels"]]) && any_numbered(inputs)) {
    refuse("labels in a frame need tables with ids; add an id column, or give the file that review wrote")
  }
}
