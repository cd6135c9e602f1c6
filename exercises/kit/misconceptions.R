# Advice: no-return ----
#' An R function returns the value of its last line, and a `for` loop has none. Put the name of your result
#' on a line of its own, just before the closing `}`.

# Advice: trains-on-fold ----
#' Fit to the rows outside the fold, `data[fold != j, ]`, and predict the rows inside it, `data[fold == j, ]`.

# Advice: refit-on-test ----
#' Fit once, to `train`. Then predict from that same fit, with `predict(fit, newdata = test)`.

# Advice: row-order ----
#' Make a vector with a place for each row, and fill in each fold's places, as in `values[fold == j] <- ...`.

# Advice: no-square-root ----
#' Take `sqrt()` of the mean, for the training error and the held-out error alike.

# Advice: residual-df ----
#' Use `sqrt(mean(residuals(fit)^2))` in place of `sigma(fit)` or `summary(fit)$sigma`.

# Advice: own-folds ----
#' Deal no folds yourself. For each `j` in `unique(fold)`, hold out the rows where `fold == j`.

# Advice: ignores-seed ----
#' Start the function with `set.seed(seed)`, with the seed you are given, and shuffle with `sample()`.

# Advice: not-reproducible ----
#' Call `set.seed(seed)` inside the function, before the first `sample()`.

# Advice: unbalanced-folds ----
#' Deal like cards. With `n` things to deal, `rep_len(1:k, n)` has sizes within one of each other. Shuffle
#' that with `sample()`, leaving out `replace = TRUE`.

# Advice: wrong-fold-count ----
#' Look for a fixed number in place of `k`, for `0:k`, which has k + 1 labels, or for leftovers that make a
#' fold of their own. With `n` things to deal, `rep_len(1:k, n)` always has `k` labels.

# Advice: signed-correlation ----
#' Rank by the absolute value: `abs(correlations)`.

# Advice: picks-largest-error ----
#' Use `which.min()`. If you sort the errors, take the first of them in increasing order.

# Advice: vif-no-intercept ----
#' `lm()` adds the intercept for you. Take any `- 1` or `0 +` out of the formula behind the VIF.

# Advice: normal-quantile ----
#' `confint(fit)` gives the t interval, with a row for each coefficient.

# Mistake: predict-ignores-newdata ----
#' `predict` never saw the held-out rows
#'
#' Its argument for new rows is called `newdata`. It ignores `data = ` without a word, and returns the fitted
#' values of the training rows. Your errors then compare each held-out row with another row's prediction.
#'
#' Write `newdata` in place of `data` in the call of `predict`, as in `predict(fit, newdata = test)`.

# Mistake: negative-logical-index ----
#' A minus sign does not turn `TRUE` and `FALSE` round
#'
#' It turns them into -1 and 0, and as an index those drop the first row and no other. So your fit has seen
#' nearly all the rows that were to be kept from it. The minus sign is for row numbers only.
#'
#' Use `!` with a logical vector: `data[!held, ]` is every row where `held` is `FALSE`.

# Mistake: order-for-rank ----
#' `order` is used where `rank` is meant
#'
#' `rank(x)` gives each value's place. `order(x)` gives the position of the smallest value, then that of the
#' next, and so on. For `c(20, 30, 10)` the ranks are 2, 3, 1 and the order is 3, 1, 2.
#'
#' Compare ranks, as in `names(x)[rank(x) == 1]`, or index by the order, as in `names(x)[order(x)[1]]`.

# Mistake: dollar-with-variable ----
#' `$` does not look inside a variable
#'
#' `data$outcome` asks for a column that is itself called "outcome", whatever name the variable `outcome`
#' holds. There is no such column, so R gives `NULL` without a word, and what you work out from it is empty.
#'
#' When a column's name is in a variable, use double brackets and no quotes: `data[[outcome]]`.

# Sign: dollar-with-variable ----
function(result, warnings, code, ...) {
  code <- sub("#.*", "", code)
  # A student may also have made a column with that very name.
  makes_it <- any(grepl("[$](outcome|time) *(<-|=[^=])|[(,] *(outcome|time) *=[^=]", code))
  (is.null(result) || anyNA(unlist(result))) && any(grepl("[$](outcome|time)\\b", code)) && !makes_it
}
