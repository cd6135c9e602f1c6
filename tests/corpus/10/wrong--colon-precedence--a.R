split_rows <- function(data, test_fraction, seed) {
  set.seed(seed)
  n <- nrow(data)
  n_train <- n - round(n * test_fraction)
  shuffled <- data[sample(n), ]
  train <- shuffled[1:n_train, ]
  test <- shuffled[n_train+1:n, ]
  list(train = train, test = test)
}
