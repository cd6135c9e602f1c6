# Task ----
#' In R, `data` is a data frame, `formulas` is a named list of formulas, and `fold` is a vector of whole
#' numbers, which need not be 1, 2, 3 and so on. `lm(formula, data = train)` fits, and
#' `predict(fit, newdata = test)` predicts. Return a data frame or a matrix, with the models' names as its
#' column names.

# Starter ----
#' Return a data frame of held-out predictions, with a column for each model.
held_out_predictions <- function(data, formulas, fold) {
  stop("Put your code in place of this line.")
}

# Hint ----
#' You need two loops: one over `names(formulas)`, and inside it one over `unique(fold)`.

# Hint ----
#' `fold == j` is `TRUE` for the rows of fold `j`. So fit to `data[fold != j, ]`, and predict
#' `data[fold == j, ]`. Mind the comma.

# Hint ----
#' For each model start with a new `prediction <- numeric(nrow(data))`, and fill it with
#' `prediction[fold == j] <- predict(fit, newdata = data[fold == j, ])`. Collect those in a list, with
#' `columns[[name]] <- prediction`, and make that a data frame.

# Solution ----
held_out_predictions <- function(data, formulas, fold) {
  columns <- list()
  for (name in names(formulas)) {
    prediction <- numeric(nrow(data))
    for (j in unique(fold)) {
      fit <- lm(formulas[[name]], data = data[fold != j, ])
      prediction[fold == j] <- predict(fit, newdata = data[fold == j, ])
    }
    columns[[name]] <- prediction
  }
  data.frame(columns, check.names = FALSE)
}

# Advice: skips-a-fold ----
#' Loop over the labels that are really there: `for (j in unique(fold))`.

# Mistake: lost-assignment ----
#' The predictions are stored in a copy, and lost
#'
#' Your result still holds the values that you started with. Inside a function that you give to `sapply` or
#' `lapply`, `<-` changes a copy that belongs to that one call. The copy is thrown away when the call ends.
#'
#' Use a `for` loop, where `prediction[fold == j] <- ...` changes the vector itself.
held_out_predictions <- function(data, formulas, fold) {
  sapply(formulas, function(formula) {
    prediction <- numeric(nrow(data))
    lapply(unique(fold), function(j) {
      fit <- lm(formula, data = data[fold != j, ])
      prediction[fold == j] <- predict(fit, newdata = data[fold == j, ])
    })
    prediction
  })
}

# Mistake: lost-assignment ----
held_out_predictions <- function(data, formulas, fold) {
  sapply(formulas, function(formula) {
    prediction <- rep(NA_real_, nrow(data))
    lapply(unique(fold), function(j) {
      fit <- lm(formula, data = data[fold != j, ])
      prediction[fold == j] <- predict(fit, newdata = data[fold == j, ])
    })
    prediction
  })
}

# Sign: lost-assignment ----
function(result, warnings, code, ...) {
  calls_in <- function(x) if (is.call(x)) c(x, unlist(lapply(as.list(x), calls_in)))
  calls_to <- function(pattern, x) Filter(function(call) grepl(pattern, deparse(call[[1]])[1]), calls_in(x))
  fills_a_copy <- function(fun) {
    targets <- lapply(calls_to("^(<-|=)$", fun[[3]]), `[[`, 2)
    filled <- vapply(Filter(is.call, targets), function(target) all.vars(target)[1], "")
    any(!filled %in% c(names(fun[[2]]), as.character(Filter(is.name, targets))))
  }
  loops <- calls_to("apply$|(map|walk)", as.call(c(quote(list), parse(text = code))))
  functions <- unlist(lapply(loops, calls_to, pattern = "^function$"))
  length(unique(unlist(result))) == 1 && any(vapply(functions, fills_a_copy, NA))
}

# Also right ----
held_out_predictions <- function(data, formulas, fold) {
  sapply(formulas, function(formula) {
    by_fold <- lapply(sort(unique(fold)), function(j) {
      predict(lm(formula, data = data[fold != j, ]), newdata = data[fold == j, ])
    })
    unsplit(by_fold, fold)
  })
}
