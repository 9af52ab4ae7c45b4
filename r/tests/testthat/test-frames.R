test_that("each kind of frame gives the command's links, in its own kind", {
  local_folder()
  write.csv(a, "a.csv", row.names = FALSE)
  write.csv(b, "b.csv", row.names = FALSE)
  processx::run(program(), c("link", "a.csv", "b.csv", "-o", "links.csv"))
  expected <- read.csv("links.csv")
  expect_equal(nrow(expected), 100)
  expect_identical(link("a.csv", "b.csv")$links, expected)
  for (kind in list(identity, tibble::as_tibble, data.table::as.data.table)) {
    result <- link(kind(a), kind(b))
    expect_identical(as.data.frame(result$links), expected)
    expect_identical(class(result$links), class(kind(a)))
    expect_identical(class(join(result)), class(kind(a)))
  }
})

test_that("ids keep their types and every digit", {
  kinds <- list(
    1:200, 1e5 * 1:200, 2^53 - 1:200, 1:200 / 3, bit64::as.integer64("9000000000000000000") + 1:200,
    sprintf("%03d", 1:200), factor(200:1), sprintf(" a\"\"%d,\n ", 1:200), c(1:199, "NA"),
    iconv(sprintf("\u00e9%d", 1:200), "UTF-8", "latin1"), haven::labelled(1:200 + 0, c(first = 150))
  )
  for (ids in kinds) {
    a$id <- ids
    result <- link(a, b)
    expect_identical(result$links$id_a, ids[101:200])
    expect_identical(join(result)$name_a, b$name[1:100])
  }
})

test_that("an id needs no header", {
  a$id <- 1:200
  names(a)[1] <- ""
  expect_identical(link(a, b)$links$id_a, 101:200)
})

test_that("a join keeps the caller's columns as they are", {
  b$sex <- haven::labelled(match(b$sex, c("M", "F")), c(Male = 1, Female = 2), label = "Sex")
  b$seen <- as.POSIXct("2020-01-01 23:30", "America/Recife") + 1:200
  b$ward <- factor(c("x", NA), c("y", "x"), ordered = TRUE)
  b$cost <- structure(c(NA, 1:199 / 7), label = "Cost")
  b$big <- bit64::as.integer64("9000000000000000000") + 1:200
  b$codes <- rep(list(c("A", "B"), NULL), 100)
  b$scores <- matrix(1:400, 200)
  b$nested <- data.frame(flag = rep(c(TRUE, NA), 100))
  result <- link(a["name"], b)
  expect_identical(as.list(join(result, "right"))[names(b)[-2]], as.list(b)[-2])
  left <- join(result, "left")
  expect_identical(is.na(left$big), 1:200 <= 100)
  expect_identical(left$sex[101:200], b$sex[1:100])
})

test_that("the program sees values as a clean file would spell them", {
  expect_identical(cell_text(as.POSIXct(c("1984-03-07 23:30", NA), "America/Recife")), c("1984-03-07 23:30:00", NA))
  expect_identical(cell_text(as.POSIXlt("1984-03-07", "Asia/Tokyo")), "1984-03-07")
  expect_identical(cell_text(.Date(c(-0.5, Inf))), c("1969-12-31", NA))
  expect_identical(cell_text(c(1e15, 0.5, NaN, NA)), c("1000000000000000", "0.5", NA, NA))
  expect_identical(cell_text(haven::labelled_spss(c(1, 2, 9, 50), c(Male = 1), 9, c(40, 60))), c("Male", "2", NA, NA))
  refused <- haven::tagged_na("r")
  expect_identical(cell_text(haven::labelled(c(1, refused), c(Refused = refused))), c("1", NA))
  expect_identical(cell_text(list(c("A", NA, "B"), NULL)), c("A; B", ""))
})

test_that("text in other encodings is converted, and never guessed", {
  a$name <- b$name[c(101:200, 1:100)] <- paste("Jos\u00e9", a$name)
  expected <- link(a, b)$links
  a$name <- iconv(a$name, "UTF-8", "latin1")
  expect_identical(link(a, b)$links, expected)
  Encoding(a$name) <- "unknown"
  expect_identical(link(a, b, encoding = "windows-1252")$links, expected)
  skip_if_not(l10n_info()[["UTF-8"]])
  expect_error(link(a, b), "name: item 1 is not valid text", class = "bloomlink_error")
})

test_that("a frame with no id joins back, whatever its row names and empty rows", {
  for (columns in list(names(people), "name")) {
    frame <- people[200:1, columns, drop = FALSE]
    frame[c(1, 2, 50, 200), ] <- NA
    result <- link(frame, b, threshold = 0.01)
    expect_identical(frame[result$links$id_a, "name"], b$name[match(result$links$id_b, b$id)])
    joined <- join(result, "left")
    expect_identical(rownames(joined), rownames(frame))
    expect_identical(joined$id, ifelse(200:1 > 100 & !is.na(frame$name), sprintf("b%d", 200:1), NA))
    expect_identical(link(tibble::as_tibble(frame), b, threshold = 0.01)$links$id_a, setdiff(3:100, 50L))
  }
})

test_that("each way of joining has its rows, and candidates are no links", {
  a[5, ] <- NA
  result <- link(a, b, candidates = TRUE, unlinked = TRUE)
  rows <- vapply(c("inner", "left", "right", "outer"), function(how) nrow(join(result, how)), 0)
  expect_equal(unname(rows), c(100, 200, 200, 300))
  expect_identical(join(result, "outer")$id_b, c(rep(NA, 100), b$id))
  expect_setequal(result$unlinked$id, c(a$id[1:100][-5], b$id[101:200]))
  expect_error(join(result, "cross"), class = "bloomlink_usage_error")
})

test_that("a row with several links has a row name for each", {
  rownames(a) <- a$id
  twice <- with_id(people[c(101:300, 101), ], 1:201)
  expect_identical(rownames(join(link(a, twice, cardinality = "1:n")))[1:2], c("a101", "a101.1"))
})

test_that("a result with no links has its columns", {
  result <- link(a[1:50, ], b, unlinked = TRUE)
  expect_named(result$links, c("id_a", "id_b", "probability", "weight", "stage"))
  expect_equal(c(nrow(join(result)), nrow(join(result, "left")), nrow(result$unlinked)), c(0, 50, 250))
})

test_that("sorting a data.table in place does not change a join", {
  table <- data.table::as.data.table(a[-1])
  result <- link(table, b)
  data.table::setorderv(table, "name")
  expect_identical(join(result)$name_a, join(result)$name_b)
})

test_that("Stata, SPSS and SAS files link through haven", {
  local_folder()
  expected <- link(a, b)$links
  b$sex <- haven::labelled(match(b$sex, c("M", "F")), c(Male = 1, Female = 2))
  haven::write_dta(b, "b.dta")
  haven::write_sav(b, "b.sav")
  haven::write_xpt(a, "a.xpt")
  for (frame in list(haven::read_dta("b.dta"), haven::read_sav("b.sav"))) {
    expect_equal(link(haven::read_xpt("a.xpt"), frame)$links, expected, ignore_attr = TRUE)
  }
})
