# How results are shown. None of these shows a person's values.

print.bloomlink_summary <- function(x, ...) {
  cat(x$text, sprintf("warning: %s\n", x$warnings), sep = "")
  invisible(x)
}

print.bloomlink_result <- function(x, ...) {
  print(x$summary)
  invisible(x)
}

summary.bloomlink_result <- function(object, ...) {
  object$summary
}

plot.bloomlink_linkage <- function(x, ...) {
  links <- attr(x, "job")$written
  measure <- intersect(c("weight", "score"), names(links))[1]
  if (is.na(measure) || nrow(links) == 0) {
    refuse("there are no weights to plot, since the result has no links or is made of draws")
  }
  look <- list(main = NULL, xlab = c(weight = "Weight, in bits", score = "Score")[[measure]], ylab = "Pairs")
  invisible(do.call(graphics::hist, c(list(quote(links[[measure]])), override(look, list(...)))))
}

plot.bloomlink_clusters <- function(x, ...) {
  written <- attr(x, "job")$written
  people <- written[[intersect(c("cluster", "person"), names(written))[1]]]
  rows <- tabulate(match(people, unique(people)))
  sizes <- table(rows)
  do.call(graphics::barplot, c(list(sizes), override(list(xlab = "Rows of a person", ylab = "People"), list(...))))
  invisible(sizes)
}
