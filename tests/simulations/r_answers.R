# Writes r-answers.json. From this folder, with `check` on the PATH: Rscript r_answers.R
library(splines)
simulated <- function(name) read.csv(pipe(paste("check simulate", name)))
numbers <- function(x) paste0("[", paste(sprintf("%.17g", x), collapse = ", "), "]")
entry <- function(name, x) sprintf('  "%s": %s', name, numbers(x))

draws <- function(seed) {
  set.seed(seed)
  c(sample(1), sample(2), sample(65536, 3), sample(65537, 3), sample(32768, 2), sample(32769, 2),
    tail(sample(70000), 3), sample(2e7, 3), sample(2^31 - 1, 3), sample(5, 1), sample(1, 2, TRUE),
    sample(3e9, 2, TRUE), runif(2, 3, 3), rnorm(2, 5, 0), tail(rnorm(1000, 1, 2), 2), runif(1, -1, 4))
}

# Ten folds as the course deals them: the pooled MSE, then AIC and BIC of the fit to all rows.
scores <- function(formula, data, family = gaussian) {
  formula <- as.formula(formula)
  set.seed(33003)
  fold <- sample(rep(1:10, length.out = nrow(data)))
  predicted <- numeric(nrow(data))
  for (k in 1:10) {
    fit <- glm(formula, family, data[fold != k, ], epsilon = 1e-10)
    predicted[fold == k] <- suppressWarnings(predict(fit, data[fold == k, ], type = "response"))
  }
  fit <- glm(formula, family, data)
  c(mean((fit$y - predicted)^2), AIC(fit), BIC(fit))
}

students <- simulated("studyhabits")
linear <- c(
  "final ~ study + prior_gpa", "final ~ study * prior_gpa * attend * format + works", "final ~ . - passed",
  "final ~ (study + attend + format)^2", "final ~ study + I(study^2) + factor(works)", "final ~ study:format",
  "final ~ format / study", "final ~ format:factor(works)", "final ~ 0 + study + format", "final ~ study - 1",
  "log(final) ~ sqrt(study) + log(attend, 2)", "final ~ poly(study, 4) * format", "final ~ 1",
  "final ~ poly(study, 3):attend", "final ~ poly(study, 2, raw = TRUE)", "final ~ scale(study):attend",
  "final ~ bs(study, df = 6)", "final ~ bs(study, degree = 2) + attend", "final ~ ns(study, 4) + ns(attend)",
  "final ~ I(study > 5 & format != 'online' | !works) + pmax(study - 8, 0) + I(-study^2)",
  "final ~ ifelse(attend < .8, 'low', 'high') * as.factor(works)", "I(final / 10) ~ study + I(2 * study)"
)
logistic <- c("passed ~ study + prior_gpa", "passed ~ poly(study, 2) + format * attend")

set.seed(33003)
train <- sample(seq_len(200), size = 0.8 * 200)
holdout <- mean((students$final - predict(lm(final ~ study, students[train, ]), students))[-train]^2)

writeLines(c("{", paste(collapse = ",\n", c(
  sapply(c(0, -7, 2147483647), function(seed) entry(sprintf("seed %d", seed), draws(seed))),
  sapply(linear, function(formula) entry(formula, scores(formula, students))),
  sapply(logistic, function(formula) entry(formula, scores(formula, students, binomial))),
  entry("holdout", holdout)
)), "}"), "r-answers.json")
