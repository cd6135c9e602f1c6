# Task ----
#' In R, `data` is a data frame, `outcome` is text, and `explore` is a vector of `TRUE` and `FALSE`. The
#' candidates' names are `setdiff(names(data), outcome)`. `cor()` gives correlations, and `confint(fit)` the
#' intervals of a fit from `lm()`. Return `list(chosen = ..., ci_low = ..., ci_high = ...)`.

# Starter ----
#' Return a list with the `chosen` column's name, and `ci_low` and `ci_high` for its slope.
interval_after_selection <- function(data, outcome, explore) {
  stop("Put your code in place of this line.")
}

# Hint ----
#' `data[explore, ]` is for choosing and `data[!explore, ]` for estimating. No row does both jobs.

# Hint ----
#' With `strength <- abs(cor(data[explore, candidates], data[explore, outcome]))`, the name of the strongest
#' column is `candidates[which.max(strength)]`.

# Hint ----
#' Fit `reformulate(chosen, response = outcome)` to `data[!explore, ]`. The ends of the interval are
#' `confint(fit)[chosen, 1]` and `confint(fit)[chosen, 2]`.

# Solution ----
interval_after_selection <- function(data, outcome, explore) {
  candidates <- setdiff(names(data), outcome)
  strength <- abs(cor(data[explore, candidates], data[explore, outcome]))
  chosen <- candidates[which.max(strength)]

  fit <- lm(reformulate(chosen, response = outcome), data = data[!explore, ])
  list(chosen = chosen, ci_low = confint(fit)[chosen, 1], ci_high = confint(fit)[chosen, 2])
}

# Advice: same-rows ----
#' Choose on `data[explore, ]`, and fit to `data[!explore, ]`.

# Advice: estimates-on-explore ----
#' Fit to the other rows, `data[!explore, ]`.

# Advice: estimates-on-all ----
#' Fit to `data[!explore, ]` only.

# Advice: selects-on-all ----
#' Work out the correlations from `data[explore, ]` only.

# Mistake: negative-logical-index ----
#' A minus sign does not turn `TRUE` and `FALSE` round
#'
#' It turns them into -1 and 0, and as an index those drop the first row and no other. So the rows that made
#' the choice are in your interval too, and bring their luck with them. The minus sign is for row numbers.
#'
#' Use `!` with a logical vector: `data[!explore, ]` is every row where `explore` is `FALSE`.
interval_after_selection <- function(data, outcome, explore) {
  candidates <- setdiff(names(data), outcome)
  strength <- abs(cor(data[explore, candidates], data[explore, outcome]))
  chosen <- candidates[which.max(strength)]

  fit <- lm(reformulate(chosen, response = outcome), data = data[-explore, ])
  list(chosen = chosen, ci_low = confint(fit)[chosen, 1], ci_high = confint(fit)[chosen, 2])
}

# Also right ----
interval_after_selection <- function(data, outcome, explore) {
  candidates <- setdiff(names(data), outcome)
  strength <- abs(cor(data[explore, candidates], data[explore, outcome]))
  chosen <- candidates[which.max(strength)]

  fit <- lm(reformulate(chosen, response = outcome), data = data[!explore, ])
  c(chosen = chosen, ci_low = confint(fit)[chosen, 1], ci_high = confint(fit)[chosen, 2])
}
