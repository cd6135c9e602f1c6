# Task ----
#' In R, `data` is a data frame. `outcome` and `predictor` are text, so the predictor's column is
#' `data[[predictor]]`. The quadratic's formula is `y ~ x + I(x^2)`, and `summary(fit)$r.squared` is a fit's
#' R². Return a data frame with the three columns, and the names `"raw"` and `"centered"` in a column `model`.

# Starter ----
#' Return a data frame with the rows raw and centered: `model`, `intercept`, `vif` and `r2`.
centering_report <- function(data, outcome, predictor) {
  stop("Put your code in place of this line.")
}

# Hint ----
#' The two rows are the same work on two versions of `x`. Write a helper that does it for one, and call it
#' twice.

# Hint ----
#' Make a small table for each: `data.frame(x = x, y = data[[outcome]])`. The formula's `I(x^2)` then squares
#' whichever `x` is in it.

# Hint ----
#' The intercept is `coef(fit)[[1]]`. For the VIF, fit `x ~ I(x^2)` and take `1 / (1 - R²)`. `rbind()` joins
#' two data frames of one row each.

# Solution ----
centering_report <- function(data, outcome, predictor) {
  report <- function(name, x) {
    points <- data.frame(x = x, y = data[[outcome]])
    fit <- lm(y ~ x + I(x^2), data = points)
    vif <- 1 / (1 - summary(lm(x ~ I(x^2), data = points))$r.squared)
    data.frame(model = name, intercept = coef(fit)[[1]], vif = vif, r2 = summary(fit)$r.squared)
  }
  x <- data[[predictor]]
  rbind(report("raw", x), report("centered", x - mean(x)))
}

# Advice: drops-linear-term ----
#' Fit `y ~ x + I(x^2)`, with both terms. Without the `I()`, a formula reads `x^2` as plain `x`.

# Mistake: bare-power ----
#' In a formula, `x^2` is not the square of `x`
#'
#' There `^` crosses terms with each other, and `x` crossed with itself is just `x`. So `y ~ x + x^2` is the
#' straight line `y ~ x`, and the square never gets into the fit.
#'
#' Wrap arithmetic in `I()`, in every formula: `y ~ x + I(x^2)`, and `x ~ I(x^2)` for the VIF.
centering_report <- function(data, outcome, predictor) {
  report <- function(name, x) {
    points <- data.frame(x = x, y = data[[outcome]])
    fit <- lm(y ~ x + x^2, data = points)
    vif <- 1 / (1 - summary(lm(x ~ I(x^2), data = points))$r.squared)
    data.frame(model = name, intercept = coef(fit)[[1]], vif = vif, r2 = summary(fit)$r.squared)
  }
  x <- data[[predictor]]
  rbind(report("raw", x), report("centered", x - mean(x)))
}

# Mistake: bare-power ----
centering_report <- function(data, outcome, predictor) {
  report <- function(name, x) {
    points <- data.frame(x = x, y = data[[outcome]])
    fit <- lm(y ~ x + x^2, data = points)
    vif <- 1 / (1 - summary(lm(x ~ x^2, data = points))$r.squared)
    data.frame(model = name, intercept = coef(fit)[[1]], vif = vif, r2 = summary(fit)$r.squared)
  }
  x <- data[[predictor]]
  rbind(report("raw", x), report("centered", x - mean(x)))
}

# Mistake: bare-power ----
centering_report <- function(data, outcome, predictor) {
  report <- function(name, x) {
    points <- data.frame(x = x, y = data[[outcome]])
    fit <- lm(y ~ x + I(x^2), data = points)
    vif <- 1 / (1 - summary(lm(x ~ x^2, data = points))$r.squared)
    data.frame(model = name, intercept = coef(fit)[[1]], vif = vif, r2 = summary(fit)$r.squared)
  }
  x <- data[[predictor]]
  rbind(report("raw", x), report("centered", x - mean(x)))
}

# Also right ----
centering_report <- function(data, outcome, predictor) {
  versions <- list(raw = data[[predictor]], centered = data[[predictor]] - mean(data[[predictor]]))
  sapply(versions, function(x) {
    fit <- lm(data[[outcome]] ~ poly(x, 2, raw = TRUE))
    c(intercept = coef(fit)[1], vif = 1 / (1 - cor(x, x^2)^2), r2 = summary(fit)$r.squared)
  })
}
