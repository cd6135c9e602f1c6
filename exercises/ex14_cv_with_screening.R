# Task ----
#' In R, `data` is a data frame, `outcome` is text, `keep` is a whole number, and `fold` is a vector of whole
#' numbers. The candidates' names are `setdiff(names(data), outcome)`. `cor()` gives correlations, and
#' `reformulate(chosen, response = outcome)` makes a formula from names. Return a numeric vector.

# Starter ----
#' Return a vector with each row's held-out prediction.
cv_with_screening <- function(data, outcome, keep, fold) {
  stop("Put your code in place of this line.")
}

# Hint ----
#' Everything that looks at the outcome goes inside the loop, and sees only `train <- data[fold != j, ]`.

# Hint ----
#' `cor(train[candidates], train[[outcome]])` gives every candidate's correlation at once. Their strength is
#' `abs()` of that.

# Hint ----
#' `candidates[order(strength, decreasing = TRUE)]` has the strongest names first. Fit the first `keep` of
#' them to `train`, and store the predictions in `prediction[fold == j]`.

# Outline ----
#' Fill in each `___`.
#'
#' ```r
#' cv_with_screening <- function(data, outcome, keep, fold) {
#'   candidates <- setdiff(names(data), outcome)
#'   prediction <- numeric(nrow(data))
#'   for (j in unique(fold)) {
#'     train <- ___
#'     strength <- ___(cor(___[candidates], ___[[outcome]]))
#'     chosen <- candidates[order(strength, decreasing = ___)][1:keep]
#'     fit <- lm(reformulate(chosen, response = outcome), data = ___)
#'     prediction[fold == j] <- predict(fit, newdata = ___)
#'   }
#'   prediction
#' }
#' ```

# Solution ----
cv_with_screening <- function(data, outcome, keep, fold) {
  candidates <- setdiff(names(data), outcome)
  prediction <- numeric(nrow(data))
  for (j in unique(fold)) {
    train <- data[fold != j, ]
    strength <- abs(cor(train[candidates], train[[outcome]]))
    chosen <- candidates[order(strength, decreasing = TRUE)][1:keep]
    fit <- lm(reformulate(chosen, response = outcome), data = train)
    prediction[fold == j] <- predict(fit, newdata = data[fold == j, ])
  }
  prediction
}

# Advice: screens-before-split ----
#' Move the correlations into the loop, and work them out from `data[fold != j, ]` only.

# Mistake: order-for-rank ----
#' `order` is used where `rank` is meant
#'
#' `rank(x)` gives each value's place. `order(x)` gives the position of the smallest value, then that of the
#' next, and so on. Comparing those positions with `keep` picks columns that need not be strong at all.
#'
#' Compare ranks, as in `candidates[rank(-strength) <= keep]`, or index by the order, as in
#' `candidates[order(-strength)[1:keep]]`.
cv_with_screening <- function(data, outcome, keep, fold) {
  candidates <- setdiff(names(data), outcome)
  prediction <- numeric(nrow(data))
  for (j in unique(fold)) {
    train <- data[fold != j, ]
    strength <- abs(cor(train[candidates], train[[outcome]]))
    chosen <- candidates[order(-strength) <= keep]
    fit <- lm(reformulate(chosen, response = outcome), data = train)
    prediction[fold == j] <- predict(fit, newdata = data[fold == j, ])
  }
  prediction
}

# Mistake: order-for-rank ----
cv_with_screening <- function(data, outcome, keep, fold) {
  candidates <- setdiff(names(data), outcome)
  prediction <- numeric(nrow(data))
  for (j in unique(fold)) {
    train <- data[fold != j, ]
    strength <- abs(cor(train[candidates], train[[outcome]]))
    chosen <- candidates[order(strength) > length(candidates) - keep]
    fit <- lm(reformulate(chosen, response = outcome), data = train)
    prediction[fold == j] <- predict(fit, newdata = data[fold == j, ])
  }
  prediction
}
