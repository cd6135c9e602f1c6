cv_with_imputation <- function(data, outcome, predictors, fold) {
  predictions <- numeric(nrow(data))
  for (k in unique(fold)) {
    train <- data[fold != k, c(outcome, predictors)]
    test <- data[fold == k, c(outcome, predictors)]
    for (col in predictors) {
      avg <- mean(train[[col]])
      train[[col]][is.na(train[[col]])] <- avg
      test[[col]][is.na(test[[col]])] <- avg
    }
    model <- lm(as.formula(paste(outcome, "~ .")), data = train)
    predictions[fold == k] <- predict(model, newdata = test)
  }
  return(predictions)
}
