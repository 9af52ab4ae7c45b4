# Frames of the caller's kind, and their columns with all that they carry.

kind_of <- function(tables) {
  first <- Find(is.data.frame, tables)
  c(intersect(c("tbl_df", "data.table"), class(first)), "data.frame")[1]
}

new_frame <- function(columns, kind, row_names = NULL) {
  columns <- as.list(columns)
  if (is.null(row_names) || kind != "data.frame") {
    row_names <- .set_row_names(NROW(columns[[1]]))
  }
  classes <- c(if (kind == "tbl_df") c("tbl_df", "tbl"), "data.frame")
  attributes(columns) <- list(names = names(columns), class = classes, row.names = row_names)
  if (kind == "data.table") data.table::as.data.table(columns) else columns
}

has_row_names <- function(frame) {
  .row_names_info(frame) > 0
}

# Returns a column's rows, of which NA gives a missing value. Attributes that `[` drops, such as a label, are put back.
take <- function(column, rows) {
  if (is.data.frame(column)) {
    return(new_frame(lapply(column, take, rows), kind_of(list(column))))
  }
  if (inherits(column, "integer64")) {
    # A frame may have been read from a file before the methods of its class were loaded.
    loadNamespace("bit64")
  }
  taken <- if (length(dim(column)) == 2) column[rows, , drop = FALSE] else column[rows]
  for (name in setdiff(names(attributes(column)), c(names(attributes(taken)), "names", "dim", "dimnames", "tsp"))) {
    attr(taken, name) <- attr(column, name, exact = TRUE)
  }
  taken
}

# Puts frames' columns before the added ones. A name that occurs elsewhere gets its frame's suffix.
side_by_side <- function(parts, added) {
  taken <- c(unlist(lapply(parts, function(columns) unique(names(columns)))), names(added))
  repeated <- taken[duplicated(taken)]
  for (side in names(parts)) {
    for (i in which(names(parts[[side]]) %in% repeated)) {
      name <- names(parts[[side]])[i]
      while (name %in% taken) {
        name <- paste0(name, "_", side)
      }
      taken <- c(taken, name)
      names(parts[[side]])[i] <- name
    }
  }
  do.call(c, c(unname(parts), list(added)))
}
