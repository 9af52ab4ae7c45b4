# Invents people, who are the same at each call.
invent <- function(n) {
  withr::local_seed(1)
  syllables <- outer(c("b", "d", "f", "l", "m", "n", "r", "s", "t", "v"), c("a", "e", "i", "o", "u"), paste0)
  word <- function() paste0(sample(syllables, n, TRUE), sample(syllables, n, TRUE), sample(syllables, n, TRUE))
  data.frame(
    name = paste(word(), word(), word()),
    mother_name = paste(word(), word()),
    birth_date = as.Date("1940-01-01") + sample(25000, n, TRUE),
    sex = sample(c("F", "M"), n, TRUE)
  )
}

with_id <- function(frame, id) {
  data.frame(id = id, frame, row.names = NULL)
}

# The last 100 rows of a are the first 100 of b.
people <- invent(300)
a <- with_id(people[1:200, ], sprintf("a%d", 1:200))
b <- with_id(people[101:300, ], sprintf("b%d", 101:300))

local_folder <- function(caller = parent.frame()) {
  withr::local_dir(withr::local_tempdir(.local_envir = caller), .local_envir = caller)
}

job_folders <- function() {
  dir(tempdir(), "^bloomlink-", full.names = TRUE)
}
