# Task ----
#' In R, `data` is a data frame and `formula` is a formula. `group` is text, so the subjects' column is
#' `data[[group]]`. Call `set.seed(seed)` before `sample()`. `lm(formula, data = train)` fits, and
#' `predict(fit, newdata = test)` predicts. Return `data.frame(fold = ..., prediction = ...)`.
#'
#' If you have done exercise 11, its `assign_folds` can deal the subjects: put `source("exercise_11.R")` at
#' the top of your file.

# Starter ----
#' Return a data frame with each row's `fold` and its held-out `prediction`.
grouped_cv <- function(data, formula, group, k, seed) {
  stop("Put your code in place of this line.")
}

# Hint ----
#' Deal the subjects, not the rows. `subjects <- unique(data[[group]])` lists each subject once.

# Hint ----
#' `sample(rep_len(1:k, length(subjects)))` is a shuffled fold label for each subject.
#' `match(data[[group]], subjects)` is each row's place in `subjects`, so use it to look up the row's label.

# Hint ----
#' Start with `prediction <- numeric(nrow(data))`. For each `j` in `1:k`, fit to `data[fold != j, ]` and set
#' `prediction[fold == j]` to that fit's predictions for `data[fold == j, ]`.

# Outline ----
#' Fill in each `___`.
#'
#' ```r
#' grouped_cv <- function(data, formula, group, k, seed) {
#'   set.seed(___)
#'   subjects <- unique(___)
#'   fold_of_subject <- sample(rep_len(1:k, ___))
#'   fold <- fold_of_subject[match(___, subjects)]
#'
#'   prediction <- numeric(nrow(data))
#'   for (j in 1:k) {
#'     fit <- lm(formula, data = ___)
#'     prediction[___] <- predict(fit, newdata = ___)
#'   }
#'   data.frame(fold = fold, prediction = prediction)
#' }
#' ```

# Solution ----
grouped_cv <- function(data, formula, group, k, seed) {
  set.seed(seed)
  subjects <- unique(data[[group]])
  fold_of_subject <- sample(rep_len(1:k, length(subjects)))
  fold <- fold_of_subject[match(data[[group]], subjects)]

  prediction <- numeric(nrow(data))
  for (j in 1:k) {
    fit <- lm(formula, data = data[fold != j, ])
    prediction[fold == j] <- predict(fit, newdata = data[fold == j, ])
  }
  data.frame(fold = fold, prediction = prediction)
}

# Advice: row-wise-folds ----
#' Deal the subjects, `unique(data[[group]])`, into folds. Then give every row the fold of its subject.

# Also right ----
grouped_cv <- function(data, formula, group, k, seed) {
  set.seed(seed)
  subject <- factor(data[[group]])
  fold <- factor(sample(nlevels(subject))[subject] %% k)
  by_fold <- lapply(levels(fold), function(j) {
    predict(lm(formula, data = data[fold != j, ]), newdata = data[fold == j, ])
  })
  list(fold = fold, prediction = unsplit(by_fold, fold))
}
