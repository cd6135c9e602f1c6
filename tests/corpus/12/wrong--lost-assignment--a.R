held_out_predictions <- function(data, formulas, fold) {
  pred <- matrix(NA_real_, nrow(data), length(formulas))
  colnames(pred) <- names(formulas)

  for (name in names(formulas)) {
    sapply(unique(fold), function(k) {
      fit <- lm(formulas[[name]], data = data[fold != k, ])
      pred[fold == k, name] <- predict(fit, newdata = data[fold == k, ])
    })
  }
  pred
}
