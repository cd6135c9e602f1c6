centering_report <- function(data, outcome, predictor) {
  d <- data.frame(y = data[[outcome]], x = data[[predictor]])
  d$xc <- d$x - mean(d$x)

  m1 <- lm(y ~ x + x^2, data = d)
  m2 <- lm(y ~ xc + xc^2, data = d)

  data.frame(
    model = c("raw", "centered"),
    intercept = c(coef(m1)[[1]], coef(m2)[[1]]),
    vif = c(1 / (1 - cor(d$x, d$x^2)^2), 1 / (1 - cor(d$xc, d$xc^2)^2)),
    r2 = c(summary(m1)$r.squared, summary(m2)$r.squared)
  )
}
