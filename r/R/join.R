# Joins a result back to the caller's own columns.

join <- function(result, ...) {
  UseMethod("join")
}

whole_sides <- list(inner = character(), left = "a", right = "b", outer = c("a", "b"))

join.bloomlink_linkage <- function(result, how = "inner", ...) {
  chkDots(...)
  if (!is_path(how) || !how %in% names(whole_sides)) {
    refuse("how is \"inner\", \"left\", \"right\" or \"outer\"")
  }
  done <- attr(result, "job")
  frames <- Filter(function(input) input$is_frame, done$inputs)
  if (length(frames) == 0 || !all(whole_sides[[how]] %in% names(frames))) {
    refuse_paths()
  }
  if ("draw" %in% names(done$written) && how != "inner") {
    refuse("each draw leaves other rows unlinked; join them with how = \"inner\"")
  }
  rows <- joined_rows(frames, done$written, whole_sides[[how]])
  parts <- lapply(frames, function(input) lapply(input$table, take, rows[[input$name]]))
  numbered <- Filter(function(input) input$is_numbered, frames)
  ids <- lapply(numbered, function(input) take(input$ids, rows[[input$name]]))
  names(ids) <- sprintf("id_%s", names(ids))
  added <- lapply(done$written[!names(done$written) %in% paste0("id_", names(frames))], take, rows$line)
  leader <- frames[[if (how == "right") "b" else "a"]]
  row_names <- if (how != "outer" && !is.null(leader)) taken_row_names(leader$table, rows[[leader$name]])
  new_frame(side_by_side(parts, c(ids, added)), done$kind, row_names)
}

refuse_paths <- function() {
  refuse("join takes rows from frames, not paths; read the file first, or name its columns in keep")
}

# Returns for each row of a join its line of the links, and its row of each frame.
joined_rows <- function(frames, written, whole) {
  lines <- if ("linked" %in% names(written)) which(written$linked) else seq_len(nrow(written))
  rows <- lapply(frames, function(input) rows_of(input, written[[paste0("id_", input$name)]][lines]))
  rows$line <- lines
  for (side in whole) {
    rest <- setdiff(seq_len(nrow(frames[[side]]$table)), rows[[side]])
    rows <- Map(function(own, name) c(own, if (name == side) rest else rep(NA, length(rest))), rows, names(rows))
  }
  if (length(whole) == 0) rows else lapply(rows, `[`, order(rows[[whole[1]]]))
}

# A row that has several links needs a name for each.
taken_row_names <- function(frame, rows) {
  if (has_row_names(frame)) {
    taken <- attr(frame, "row.names")[rows]
    if (anyDuplicated(taken)) make.unique(as.character(taken)) else taken
  }
}

join.bloomlink_clusters <- function(result, ...) {
  chkDots(...)
  done <- attr(result, "job")
  written <- done$written
  added <- as.list(result$clusters)[!names(result$clusters) %in% c("source", "id")]
  joined <- lapply(done$inputs, function(input) {
    if (!input$is_frame) {
      refuse_paths()
    }
    lines <- if ("source" %in% names(written)) which(written$source == input$name) else seq_len(nrow(written))
    rows <- seq_len(nrow(input$table))
    own_lines <- lines[match(rows, rows_of(input, written$id[lines]))]
    columns <- side_by_side(list(a = as.list(input$table)), lapply(added, take, own_lines))
    new_frame(columns, kind_of(list(input$table)), taken_row_names(input$table, rows))
  })
  if (done$named) joined else joined[[1]]
}
