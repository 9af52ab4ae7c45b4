# Frames to the program's files, and its results to frames.

write_frame <- function(frame, path, encoding = NULL) {
  columns <- flat_columns(frame)
  if (length(columns) == 0) {
    refuse(basename(path), " has no columns")
  }
  columns <- Map(cells, columns, list(encoding), names(columns))
  names(columns) <- utf8(names(columns), encoding, "the header")
  # An empty line would not count as a row, so a lone column's empty cells are quoted.
  lone <- length(columns) == 1
  if (lone) {
    text <- as.character(columns[[1]])
    columns[[1]] <- replace(text, is.na(text), "")
  }
  # The byte-order mark outranks the option encoding.
  writeBin(charToRaw("\ufeffsep=,\n"), path)
  data.table::fwrite(
    columns, path,
    append = TRUE, col.names = TRUE, sep = ",", eol = "\n", na = "", quote = if (lone) TRUE else "auto",
    nThread = threads(), showProgress = FALSE, verbose = FALSE
  )
}

# data.table takes half of the cores by default, which on a small machine is one.
threads <- function() {
  max(2L, data.table::getDTthreads())
}

# Returns a frame's columns, with a column parent.child for each one of a matrix or a nested frame.
flat_columns <- function(frame) {
  columns <- as.list(frame)
  parts <- lapply(seq_along(columns), function(i) {
    if (length(dim(columns[[i]])) < 2) {
      return(columns[i])
    }
    children <- flat_columns(as.data.frame(columns[[i]]))
    names(children) <- paste(names(columns)[i], names(children), sep = ".")
    children
  })
  do.call(c, parts)
}

# Returns a column as UTF-8 text, or as plain integers or dates, which are written faster.
cells <- function(column, encoding = NULL, name = "a value") {
  if (inherits(column, "haven_labelled")) {
    column <- labels_of(column)
  }
  if (is.factor(column)) {
    utf8(levels(column), encoding, name)[as.integer(column)]
  } else if (inherits(column, "Date")) {
    if (is.integer(column)) column else .Date(as.integer(floor(replace(unclass(column), is.infinite(column), NA))))
  } else if (inherits(column, "POSIXt")) {
    sub(" 00:00:00$", "", format(column, "%Y-%m-%d %H:%M:%S"))
  } else if (inherits(column, "integer64")) {
    bit64::as.character.integer64(column)
  } else if (is.list(column)) {
    vapply(column, list_cell, "", encoding, name, USE.NAMES = FALSE)
  } else if (is.logical(column)) {
    c("false", "true")[column + 1L]
  } else if (is.numeric(column)) {
    number_cells(as.vector(unclass(column)))
  } else {
    utf8(as.character(column), encoding, name)
  }
}

cell_text <- function(column, encoding = NULL, name = "a value") {
  as.character(cells(column, encoding, name))
}

list_cell <- function(items, encoding, name) {
  text <- cell_text(items, encoding, name)
  paste(text[!is.na(text)], collapse = "; ")
}

# Whole numbers keep every digit, where R would write 1e+05 or round the sixteenth.
number_cells <- function(numbers) {
  if (is.integer(numbers)) {
    return(numbers)
  }
  whole <- numbers == trunc(numbers)
  if (all(whole & abs(numbers) <= .Machine$integer.max, na.rm = TRUE)) {
    return(as.integer(numbers))
  }
  text <- sprintf(c("%.15g", "%.0f")[whole %in% TRUE + 1L], numbers)
  replace(text, !is.finite(numbers), NA)
}

# Returns the labels of one of haven's vectors, or its values where they have none. SPSS's missing codes are missing.
labels_of <- function(column) {
  values <- as.vector(unclass(column))
  missing <- is.na(values) | values %in% attr(column, "na_values")
  range <- attr(column, "na_range")
  if (!is.null(range)) {
    missing <- missing | values >= range[1] & values <= range[2]
  }
  labels <- attr(column, "labels")
  label <- match(values, labels)
  text <- if (is.character(values)) values else cell_text(values)
  text[!is.na(label)] <- names(labels)[label[!is.na(label)]]
  replace(text, missing, NA)
}

# Converts the strings that are not UTF-8 from the encoding that R marked them with, the one given, or the session's.
utf8 <- function(text, encoding, name) {
  # enc2utf8 returns the same vector if all is ASCII or marked as UTF-8, and finds that much sooner than validUTF8.
  if (is.null(encoding) && data.table::address(enc2utf8(text)) == data.table::address(text)) {
    return(text)
  }
  other <- which(!validUTF8(text))
  marked <- Encoding(text[other]) == "latin1"
  text[other[marked]] <- enc2utf8(text[other[marked]])
  other <- other[!marked]
  text[other] <- iconv(text[other], if (is.null(encoding)) "" else encoding, "UTF-8")
  if (anyNA(text[other])) {
    fail(
      name, ": item ", other[is.na(text[other])][1], " is not valid ", if (is.null(encoding)) "text" else encoding,
      "; name the frame's encoding, as in encoding = \"windows-1252\""
    )
  }
  text
}

# Reads a result. Ids and kept cells stay text.
read_result <- function(path) {
  header <- scan(path, "", sep = ",", quote = '"', nlines = 1, quiet = TRUE, encoding = "UTF-8")
  types <- c(probability = "numeric", weight = "numeric", score = "numeric", draw = "integer", linked = "logical")
  types <- unname(replace(types[header], !header %in% names(types), "character"))
  # fread is many times faster, but does not undo the doubling of quotes.
  if (length(grepRaw('"', readBin(path, "raw", file.size(path)), fixed = TRUE)) > 0) {
    frame <- utils::read.csv(path, colClasses = types, na.strings = "", check.names = FALSE, encoding = "UTF-8")
  } else {
    frame <- data.table::fread(
      file = path, sep = ",", dec = ".", quote = "", header = TRUE, colClasses = types, na.strings = "",
      encoding = "UTF-8", data.table = FALSE, nThread = threads(), showProgress = FALSE, verbose = FALSE
    )
  }
  # The program puts an apostrophe before any text but an id that a spreadsheet would run.
  own <- c("id", "id_a", "id_b", "cluster", "person", "stage", "best_candidate")
  for (i in which(types == "character" & !header %in% own)) {
    frame[[i]] <- sub("^'(?=[\\x01-\\x20]*[-=+@])", "", frame[[i]], perl = TRUE)
  }
  frame
}
