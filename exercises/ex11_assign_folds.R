# Task ----
#' In R, `n`, `k` and `seed` are whole numbers. `set.seed(seed)` fixes the random numbers that follow, and
#' `sample(x)` shuffles a vector. Return a vector of `n` labels.

# Starter ----
#' Return a vector of `n` fold labels, `k` different ones, in a random order.
assign_folds <- function(n, k, seed) {
  stop("Put your code in place of this line.")
}

# Hint ----
#' Do it in two steps: first make a vector with the right number of each label, and then shuffle it.

# Hint ----
#' `rep_len(1:k, n)` counts from 1 to `k`, starts again at 1, and stops after `n` labels.

# Hint ----
#' After `set.seed(seed)`, `sample(labels)` returns the labels in a shuffled order.

# Solution ----
assign_folds <- function(n, k, seed) {
  labels <- rep_len(1:k, n)
  set.seed(seed)
  sample(labels)
}

# Advice: rows-lost ----
#' Let some folds have one row more. `rep_len(1:k, n)` does that by itself.

# Also right ----
assign_folds <- function(n, k, seed) {
  set.seed(seed)
  factor(paste("fold", sample(n) %% k))
}
