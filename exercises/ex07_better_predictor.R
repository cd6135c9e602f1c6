# Task ----
#' In R, `data` is a data frame, `formulas` is a named list of formulas, and `fold` is a vector of whole
#' numbers, which need not be 1, 2, 3 and so on. Return one of `names(formulas)`.
#'
#' To use your `optimism` from exercise 5, put `source("exercise_05.R")` at the top of your file.

# Starter ----
#' Return the name of the model with the lowest cross-validated error.
better_predictor <- function(data, formulas, fold) {
  stop("Put your code in place of this line.")
}

# Hint ----
#' Work out one cross-validated error for each model, as in exercise 5. Start with `scores <- c()`, and keep
#' each under its model's name, with `scores[name] <- ...`.

# Hint ----
#' Start the predictions afresh for each model, so that one model's errors do not spill into the next one's.

# Hint ----
#' With the errors in a named vector called `scores`, `names(which.min(scores))` is the name with the lowest.

# Solution ----
better_predictor <- function(data, formulas, fold) {
  scores <- c()
  for (name in names(formulas)) {
    formula <- formulas[[name]]
    prediction <- numeric(nrow(data))
    for (j in unique(fold)) {
      fit <- lm(formula, data = data[fold != j, ])
      prediction[fold == j] <- predict(fit, newdata = data[fold == j, ])
    }
    scores[name] <- mean((data[[all.vars(formula)[1]]] - prediction)^2)
  }
  names(which.min(scores))
}

# Advice: picks-training-fit ----
#' Score each model on held-out rows only: fit to `data[fold != j, ]` and predict `data[fold == j, ]`.

# Mistake: order-for-rank ----
better_predictor <- function(data, formulas, fold) {
  scores <- sapply(formulas, function(formula) {
    errors <- lapply(unique(fold), function(j) {
      test <- data[fold == j, ]
      test[[all.vars(formula)[1]]] - predict(lm(formula, data = data[fold != j, ]), newdata = test)
    })
    mean(unlist(errors)^2)
  })
  names(formulas)[order(scores) == 1]
}

# Also right ----
better_predictor <- function(data, formulas, fold) {
  scores <- sapply(formulas, function(formula) {
    errors <- lapply(unique(fold), function(j) {
      test <- data[fold == j, ]
      test[[all.vars(formula)[1]]] - predict(lm(formula, data = data[fold != j, ]), newdata = test)
    })
    mean(unlist(errors)^2)
  })
  which.min(scores)
}
