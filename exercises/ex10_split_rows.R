# Task ----
#' In R, `data` is a data frame with `nrow(data)` rows. `set.seed(seed)` fixes the random numbers that follow,
#' and `sample(n, size)` draws `size` different numbers from 1 to `n`. Return
#' `list(train = ..., test = ...)`, with a data frame in each place.

# Starter ----
#' Return a list of two data frames, `train` and `test`.
split_rows <- function(data, test_fraction, seed) {
  stop("Put your code in place of this line.")
}

# Hint ----
#' Draw the test rows' numbers once, and let all the other rows be for training. Then no row can be in both
#' parts.

# Hint ----
#' After `set.seed(seed)`, `held <- sample(nrow(data), size)` draws the row numbers. The `size` is
#' `round(nrow(data) * test_fraction)`.

# Hint ----
#' `data[held, ]` has the rows with those numbers, and `data[-held, ]` has all the others.

# Solution ----
split_rows <- function(data, test_fraction, seed) {
  set.seed(seed)
  held <- sample(nrow(data), round(nrow(data) * test_fraction))
  in_test <- seq_len(nrow(data)) %in% held
  # `drop = FALSE` keeps a table of one column from turning into a vector.
  list(train = data[!in_test, , drop = FALSE], test = data[in_test, , drop = FALSE])
}

# Advice: rows-lost ----
#' Draw one set of row numbers, `held`. Then `data[held, ]` and `data[-held, ]` leave nothing out.

# Advice: sizes-swapped ----
#' `test_fraction` is the share to hold out. Name the parts as you return them:
#' `list(train = ..., test = ...)`.

# Mistake: colon-precedence ----
#' A range runs past the last row
#'
#' R works out `:` before `+`, so `size + 1:n` is all of `1:n` with `size` added to each. It ends at
#' `size + n`, and for every row number past the end of the table R makes up a row of `NA`.
#'
#' Put brackets round the start of the range: `(size + 1):n`.
split_rows <- function(data, test_fraction, seed) {
  set.seed(seed)
  n <- nrow(data)
  size <- n - round(n * test_fraction)
  shuffled <- data[sample(n), ]
  list(train = shuffled[1:size, ], test = shuffled[size + 1:n, ])
}

# Mistake: colon-precedence ----
split_rows <- function(data, test_fraction, seed) {
  set.seed(seed)
  n <- nrow(data)
  size <- round(n * test_fraction)
  shuffled <- data[sample(n), ]
  list(train = shuffled[size + 1:n, ], test = shuffled[1:size, ])
}

# Sign: colon-precedence ----
function(result, warnings, code, data, ...) {
  runs_past_the_end <- function(part) nrow(part) == nrow(data) && any(rowSums(!is.na(part)) == 0)
  any(vapply(result, runs_past_the_end, NA))
}

# Also right ----
split_rows <- function(data, test_fraction, seed) {
  set.seed(seed)
  in_test <- rank(runif(nrow(data))) <= nrow(data) * test_fraction
  split(data, ifelse(in_test, "test", "train"))
}
