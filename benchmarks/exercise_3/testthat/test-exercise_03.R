# The tests of four_tests.py, as an instructor would write them in testthat.
source("exercise_03.R")
data <- read.csv("quizzes.csv")
arguments <- jsonlite::read_json("arguments.json")
formula <- as.formula(arguments$formula)
subject <- data[[arguments$group]]
call <- function(seed = arguments$seed) grouped_cv(data, formula, arguments$group, arguments$k, seed)
answer <- call()

test_that("each subject stays in one fold", {
  expect_true(all(tapply(answer$fold, subject, function(folds) length(unique(folds))) == 1))
})

test_that("there are k even folds", {
  sizes <- tapply(subject, answer$fold, function(subjects) length(unique(subjects)))
  expect_true(length(sizes) == arguments$k && diff(range(sizes)) <= 1)
})

test_that("the predictions are held out", {
  x <- model.matrix(formula, data)
  y <- model.response(model.frame(formula, data))
  expected <- numeric(nrow(data))
  for (label in unique(answer$fold)) {
    test <- answer$fold == label
    expected[test] <- x[test, ] %*% lm.fit(x[!test, ], y[!test])$coefficients
  }
  expect_equal(answer$prediction, expected)
})

test_that("the seed decides the folds", {
  expect_true(identical(call()$fold, answer$fold) && !identical(call(seed = 1)$fold, answer$fold))
})
