# Task ----
#' In R, `data` is a data frame, `formula` is a formula, and `warmup` is a whole number. `time` is text, so
#' the periods' column is `data[[time]]`. `lm(formula, data = train)` fits, and `predict(fit, newdata = test)`
#' predicts. Return a numeric vector, with `NA` for the rows of the warm-up.

# Starter ----
#' Return a vector with each row's forecast from the earlier periods, or `NA` during the warm-up.
rolling_forecast <- function(data, formula, time, warmup) {
  stop("Put your code in place of this line.")
}

# Hint ----
#' With `period <- data[[time]]`, list the periods in order with `periods <- sort(unique(period))`. By itself,
#' `unique()` does not sort.

# Hint ----
#' Start from `rep(NA_real_, nrow(data))`, and loop over the periods after the warm-up. Those are
#' `periods[seq_along(periods) > warmup]`.

# Hint ----
#' For each period `now`, fit to `data[period < now, ]` and store the predictions for `data[period == now, ]`
#' in `prediction[period == now]`.

# Outline ----
#' Fill in each `___`.
#'
#' ```r
#' rolling_forecast <- function(data, formula, time, warmup) {
#'   period <- data[[time]]
#'   periods <- ___(unique(period))
#'   prediction <- rep(___, nrow(data))
#'   for (now in periods[seq_along(periods) > ___]) {
#'     fit <- lm(formula, data = data[___, ])
#'     prediction[___] <- predict(fit, newdata = data[___, ])
#'   }
#'   prediction
#' }
#' ```

# Solution ----
rolling_forecast <- function(data, formula, time, warmup) {
  period <- data[[time]]
  periods <- sort(unique(period))
  prediction <- rep(NA_real_, nrow(data))
  for (now in periods[seq_along(periods) > warmup]) {
    fit <- lm(formula, data = data[period < now, ])
    prediction[period == now] <- predict(fit, newdata = data[period == now, ])
  }
  prediction
}

# Advice: uses-future ----
#' Train on the rows where `data[[time]] < now`, where you have `!=`.

# Advice: includes-current ----
#' Train on the rows where `data[[time]] < now`, with `<` and not `<=`.

# Advice: row-order-as-time ----
#' Sort the periods: `sort(unique(data[[time]]))`. By itself, `unique()` lists them as they first appear.

# Advice: row-order ----
#' Make a vector with a place for each row, and fill in each period's places, as in
#' `prediction[data[[time]] == now] <- ...`. Leave the rows of `data` in their order.

# Mistake: dollar-with-variable ----
#' `$` does not look inside a variable
#'
#' `data$time` asks for a column that is itself called "time", whatever name the variable `time` holds. There
#' is no such column, so R gives `NULL` without a word, and your loop has no periods to forecast.
#'
#' When a column's name is in a variable, use double brackets and no quotes: `data[[time]]`.
rolling_forecast <- function(data, formula, time, warmup) {
  period <- data$time
  periods <- sort(unique(period))
  prediction <- rep(NA_real_, nrow(data))
  for (now in periods[seq_along(periods) > warmup]) {
    fit <- lm(formula, data = data[period < now, ])
    prediction[period == now] <- predict(fit, newdata = data[period == now, ])
  }
  prediction
}
