comparable_aic <- function(data, outcome, predictors) {
  y <- data[[outcome]]
  X <- as.matrix(data[, predictors])
  fit1 <- lm(y ~ X)
  fit2 <- lm(log(y) ~ X)
  aic1 <- extractAIC(fit1)[2]
  aic2 <- extractAIC(fit2)[2]
  list(raw = aic1, log = aic2 + 2 * sum(log(y)))
}
