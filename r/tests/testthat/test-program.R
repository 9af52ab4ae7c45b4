test_that("failures and warnings are conditions with the program's words", {
  expect_error(link(a, "absent.csv"), "absent.csv", class = "bloomlink_error")
  expect_error(link(a, b, no_such = 1), "--no-such", class = "bloomlink_usage_error")
  expect_error(link(a, b, 0.9), "needs a name", class = "bloomlink_usage_error")
  expect_error(link(a, b, output = "links.csv"), "not an option", class = "bloomlink_usage_error")
  expect_error(link(a, 1:3), "a data frame or one path", class = "bloomlink_usage_error")
  expect_error(link(a[0, ], b), "^a.csv", class = "bloomlink_error")
  expect_error(run("nonsense"), "nonsense", class = "bloomlink_error")
  local_folder()
  register_add("cohort", a, "births")
  expect_warning(register_add("cohort", b, "deaths"), "has the columns of births", class = "bloomlink_warning")
  expect_length(job_folders(), 0)
})

test_that("text in a column name or a path stays text", {
  local_folder()
  odd <- "-x, \"$(touch made)\" \u00e9\\"
  a[[odd]] <- "=1+1"
  write.csv(b, "--b; touch made.csv", row.names = FALSE)
  result <- link(a, "--b; touch made.csv", keep = odd, config = list(a = setNames(list("ignore"), odd)))
  expect_identical(result$links[[6]], rep("=1+1", 100))
  expect_identical(dir(), "--b; touch made.csv")
})

test_that("a job's files are private", {
  skip_on_os("windows")
  job <- local_job()
  path <- job_table(job, "a", a)
  expect_identical(format(file.mode(c(job, dirname(path), path))), c("700", "700", "600"))
})

test_that("an interrupt stops the program and leaves no files", {
  skip_on_os("windows")
  local_folder()
  saveRDS(a, "a.rds")
  # The program waits for a pipe that is open and empty.
  close(fifo("pipe", "w+"))
  script <- "tryCatch(bloomlink::link(readRDS('a.rds'), 'pipe'), interrupt = function(e) cat('stopped '))
    cat(length(dir(tempdir())), length(ps::ps_children(ps::ps_handle())))"
  session <- processx::process$new(file.path(R.home("bin"), "Rscript"), c("-e", script), stdout = "|")
  pipe <- file("pipe", "w", raw = TRUE)
  withr::defer(close(pipe))
  session$interrupt()
  expect_identical(session$read_all_output(), "stopped 0 0")
})

test_that("review serves its page until it is interrupted", {
  skip_on_os("windows")
  local_folder()
  saveRDS(link(a, b), "result.rds")
  script <- "cat(bloomlink::review(readRDS('result.rds'), sample = 5), length(dir(tempdir(), 'bloomlink')))"
  session <- processx::process$new(file.path(R.home("bin"), "Rscript"), c("-e", script), stdout = "|", stderr = "|")
  said <- ""
  while (!grepl("http://127.0.0.1", said) && session$is_alive()) {
    session$poll_io(1000)
    said <- paste0(said, session$read_error())
  }
  session$interrupt()
  expect_identical(session$read_all_output(), "labels.csv 0")
})

test_that("a long job shows each step once in a log, and a short one nothing", {
  heard <- list(step = "reading", done = 1, total = 4)
  progress <- new_progress(delay = 0, one_line = FALSE)
  expect_message(progress$show(heard), "bloomlink: reading 25%")
  expect_silent(progress$show(heard))
  expect_silent(new_progress(delay = 3600)$show(heard))
})

test_that("a config is a list that can be changed and given back", {
  config <- inspect(a, b)
  expect_output(print(config), "names the rows")
  expect_identical(link(a, b, config = config)$links, link(a, b)$links)
  config$a$sex <- config$b$sex <- "ignore"
  expect_output(print(config), '"sex" = "ignore"')
  columns <- summary(link(a, b, config = config))$details$files$columns[[1]]
  expect_identical(columns$role[columns$header == "sex"], "ignore")
})

test_that("a result prints, plots and reports", {
  local_folder()
  withr::local_pdf(NULL)
  result <- link(a, b)
  expect_output(print(result), "^a.csv.*links +100")
  expect_equal(sum(plot(result, main = "Links")$counts), 100)
  expect_equal(as.vector(plot(dedupe(rbind(a, b)))), c(200, 100))
  expect_match(readLines(report(result, "report.html", bias_by = "sex"))[1], "doctype", ignore.case = TRUE)
})

test_that("explain and evaluate take the caller's ids", {
  result <- link(people[200:1, ], b, threshold = 0.9)
  expect_output(print(explain(result, 101, "b101")), a$name[101], ignore.case = TRUE)
  expect_equal(evaluate(result, truth = data.frame(id_a = 101:200, id_b = b$id[1:100]))$details$f1$value, 1)
  expect_error(explain(result, 999, "b101"), "no row with the id 999", class = "bloomlink_usage_error")
  expect_error(evaluate(result, labels = a), "need tables with ids", class = "bloomlink_usage_error")
})

test_that("a saved model and an index can be used", {
  local_folder()
  a <- with_id(invent(1000), 1:1000)
  train(a, a, output = "saved.model")
  expect_equal(nrow(link(a, a, model = "saved.model")$links), 1000)
  run("index", b, output = "b.index")
  expect_identical(link(b, "b.index")$links$id_b, b$id)
})

test_that("sealed files link, and tokens go back to ids", {
  local_folder()
  keygen("project.key")
  encode(a, "project.key", "a.sealed")
  encode(b, "project.key", "b.sealed")
  expect_match(audit("a.sealed", a)$text, "the linker")
  expect_error(link("a.sealed", "b.sealed"), "link_sealed", class = "bloomlink_usage_error")
  link_sealed(c("a.sealed", "b.sealed"), "ab.pairs")
  links <- lookup(lookup("ab.pairs", "a.lookup.csv"), "b.lookup.csv")
  expect_gte(nrow(links), 95)
  expect_identical(sub("a", "b", links$id_a), links$id_b)
})

test_that("CLKs link by their scores", {
  local_folder()
  keygen("project.key")
  encode(a, "project.key", "a.json", clk = TRUE)
  encode(b, "project.key", "b.json", clk = TRUE)
  expect_identical(link("a.json", "b.json", threshold = 0.99)$links$score, rep(1, 100))
})
