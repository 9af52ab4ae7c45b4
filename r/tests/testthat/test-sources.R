test_that("dedupe names a cluster by the caller's row", {
  frame <- people[c(1:300, 1:50), ]
  rownames(frame) <- sprintf("row %d", 1:350)
  result <- dedupe(frame)
  expect_identical(join(result)[names(frame)], frame)
  expect_identical(join(result)$cluster, rownames(frame)[c(1:300, 1:50)])
  truth <- data.frame(id = rownames(frame), entity = c(1:300, 1:50))
  expect_equal(evaluate(result, truth = truth)$details$f1$value, 1)
  expect_output(print(explain(result, "row 2", "row 302")), frame$name[2], ignore.case = TRUE)
})

test_that("a named list is deduplicated by source", {
  a$id <- 2^52 + 1:200
  result <- dedupe(list("-births, 2020.v1" = tibble::as_tibble(a), deaths = b))
  joined <- join(result)
  expect_named(joined, c("-births, 2020.v1", "deaths"))
  expect_s3_class(joined[[1]], "tbl_df")
  expect_identical(joined[[1]]$cluster[101:200], joined$deaths$cluster[1:100])
  explained <- explain(result, list("-births, 2020.v1", 2^52 + 101), c("deaths", "b101"))
  expect_output(print(explained), b$name[1], ignore.case = TRUE)
  expect_error(dedupe(list(a, b)), "a name of its own", class = "bloomlink_usage_error")
  expect_error(dedupe(list("../a" = a, b = b)), "cannot name a source", class = "bloomlink_usage_error")
})

test_that("a list names paths too", {
  local_folder()
  write.csv(b, gzfile("b.csv.gz"), row.names = FALSE)
  clusters <- dedupe(list(births = a, deaths = "b.csv.gz"))$clusters
  expect_identical(clusters$source, rep(c("births", "deaths"), each = 200))
  expect_contains(names(inspect(list(births = a, deaths = b, visits = b))), c("births", "deaths", "visits"))
})

test_that("a register keeps people", {
  local_folder()
  a$id <- bit64::as.integer64("9000000000000000000") + 1:200
  cohort <- register("cohort", frames = "tibble")
  people_of <- lapply(join(register_add(cohort, list(births = a, deaths = b))), `[[`, "person")
  expect_identical(people_of$births[101:200], people_of$deaths[1:100])
  expect_identical(join(register_add(cohort, b, source = "deaths"))$person, people_of$deaths)
  expect_s3_class(register_export(cohort), "tbl_df")
  expect_equal(nrow(register_log(cohort)), 0)
  expect_output(print(explain(cohort, list("births", a$id[101]), c("deaths", "b101"))), b$name[1], ignore.case = TRUE)
  expect_equal(nrow(join(link(b[101:200, ], cohort))), 100)

  labels <- data.frame(source_a = "births", id_a = a$id[101], source_b = "deaths", id_b = "b101", label = "not")
  expect_identical(register_decide(cohort, labels)$changes$change, "split")
  expect_equal(register_remove(cohort, a$id[1:2], "births")$summary$details$removed, 2)
  expect_equal(register_remove(cohort, "b300", "deaths")$summary$details$removed, 1)
  expect_false(summary(register_rebuild(cohort, dry_run = TRUE))$details$saved)
  expect_equal(nrow(register_export(cohort, project = "asthma")), 397)
})
