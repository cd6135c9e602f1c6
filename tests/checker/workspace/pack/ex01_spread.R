# Task ----
#' In R, `data` is a data frame.

# Hint ----
#' `max(data$x)` is one end.

# Outline ----
#' Fill the gap.
#'
#' ```r
#' spread <- function(data) {
#'
#'   max(data$x) - ___
#' }
#' ```

# Solution ----
spread <- function(data) max(data$x) - min(data$x)
