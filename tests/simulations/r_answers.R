# Writes r-answers.json. From this folder, with `check` on the PATH and car installed: Rscript r_answers.R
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
  data <- data[rownames(model.frame(formula, data)), ]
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
textbook <- paste("final ~", c(
  "bs(study, knots = c(5, 10))", "splines::ns(study, df = 3)", "ns(study, knots = c(4, 8, 11))",
  "ns(study, knots = quantile(study, c(.25, .75)))", "ns(study, 3, Boundary.knots = c(2, 13))",
  "bs(study, knots = seq(3, 12, by = 3), degree = 1):attend", "0 + bs(study, df = 5, intercept = TRUE)",
  "0 + ns(study, df = 3, intercept = TRUE)", "poly(study, attend, degree = 2)", "poly(study, deg = 3L) - 1",
  "poly(study, 3, raw = T):format", "scale(study, scale = FALSE):attend", "scale(study, center = FALSE) - 1",
  "scale(study) * scale(attend)", "study + offset(8 * prior_gpa)", "offset(log(attend)) + offset(study)",
  "I(round(study) %in% c(3, 5, 7))", "I(format %in% c('online', 'hybrid'))", "I(!round(study) %in% 1:6)",
  "format + study %in% format", "(format + factor(works)) / study", "format / factor(works) / attend",
  "relevel(factor(format), ref = 'online'):study + study:attend", "study:attend + study:format",
  "attend + format:factor(works):study + format:study", "0 + study:format + factor(works)",
  "(study + attend + format)^3 - study:attend:format - attend", "-1 + format + study", "(. - passed)^2",
  "interaction(format, works)", "interaction(format, works, drop = TRUE):study", "ordered(format) * study",
  "cut(study, c(-Inf, 5, 7.5, Inf))", "cut(study, c(0, 5, 10, 30), right = FALSE, labels = c('a', 'b', 'a'))",
  "cut(study, c(0, 5, 30), include.lowest = TRUE)", "cut(study, c(2, 6, 12))", "cut(study, 0:5 * 5, FALSE)",
  "factor(format, levels = c('online', 'hybrid'))", "factor(works, labels = c('no', 'yes')):study",
  "as.numeric(factor(format, levels = c('online', 'hybrid', 'in_person')))", "as.numeric(study > 5):attend",
  "as.integer(study) + I(study %/% 3) + I(study %% 2)", "I((study > 6) * (study - 6)^2) + pmin(study, 9, 20)",
  "I(factor(works) == 1) + I(works == '0'):study", "ifelse(study > 12, NA, study) + `attend`",
  "cbind(study, study^2)", "sin(2 * pi * study / 12) + I(2^-study) + ceiling(attend * 3)"
))
logistic <- c(
  "passed ~ study + prior_gpa", "passed ~ poly(study, 2) + format * attend", "passed ~ offset(attend) + study",
  "I(final > 75) ~ ns(study, 3)", "relevel(factor(passed), '1') ~ scale(study) + format"
)
# R cannot predict from these, so they are worked out on all rows beforehand.
binned <- c(
  "cut(study, 4)", "cut(attend, breaks = 3, labels = c('low', 'middle', 'high'))",
  "cut(study, quantile(study), include.lowest = TRUE)"
)
binned_scores <- function(term) scores("final ~ bin", cbind(students, bin = eval(str2lang(term), students)))
inflation <- car::vif(lm(final ~ poly(study, 2) + format + prior_gpa, students))

set.seed(33003)
train <- sample(seq_len(200), size = 0.8 * 200)
holdout <- mean((students$final - predict(lm(final ~ study, students[train, ]), students))[-train]^2)

writeLines(c("{", paste(collapse = ",\n", c(
  sapply(c(0, -7, 2147483647), function(seed) entry(sprintf("seed %d", seed), draws(seed))),
  sapply(c(linear, textbook), function(formula) entry(formula, scores(formula, students))),
  sapply(logistic, function(formula) entry(formula, scores(formula, students, binomial))),
  sapply(binned, function(term) entry(paste("final ~", term), binned_scores(term))),
  entry("generalised VIF", inflation[, c(1, 3)]),
  entry("holdout", holdout)
)), "}"), "r-answers.json")
