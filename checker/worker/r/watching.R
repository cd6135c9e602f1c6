# Record the values that a function passes through, in a form that is the same for every language.

MAX_EVENTS <- 12000
MAX_WATCHED_NUMBERS <- 12000 # In one value. Of a larger one, only the shape is recorded.
MAX_WATCHED_TOTAL <- 250000
MAX_WATCHED_TEXTS <- 200
recorded <- new.env()

start_watching <- function() {
  blank <- list(count = 0L, events = list(), values = list(), fits = list(), room = MAX_WATCHED_TOTAL)
  list2env(c(blank, known = new.env()), recorded)
}

is_full <- function() recorded$room < 0 || recorded$count >= MAX_EVENTS

watched <- function() {
  if (!is_full()) list(events = I(as.integer(unlist(recorded$events))), values = recorded$values)
}

# `value` is only worked out here, in the student's frame, so all the events inside it come after `since`.
watch <- function(node, variables, value) {
  since <- recorded$count
  look_at(variables, parent.frame())
  see(node, since, value)
}

watch_after <- function(variables, value) {
  force(value)
  look_at(variables, parent.frame())
  invisible(value)
}

look_at <- function(variables, frame) {
  for (at in seq_along(variables)) {
    name <- names(variables)[at]
    if (exists(name, frame) && !is_missing_argument(name, frame)) {
      see(variables[[at]], recorded$count, get(name, frame))
    }
  }
}

is_missing_argument <- function(name, frame) {
  identical(do.call(substitute, list(as.name(name), frame)), substitute())
}

# An event is a node, the first event inside it, and a value.
see <- function(node, since, value) {
  force(since)
  force(value)
  if (!is_full()) {
    recorded$count <- recorded$count + 1L
    recorded$events[[recorded$count]] <- c(node, since, number_of(sketch(value)))
  }
  value
}

number_of <- function(seen) {
  cells <- if (length(seen$numbers) <= MAX_WATCHED_NUMBERS) seen$numbers
  weighed <- sprintf("%a", sum(cells * sqrt(seq_along(cells) + 1), seen$fitted, na.rm = TRUE))
  parts <- c(seen$kind, seen$shape, weighed, sum(is.na(cells)), seen$texts)
  key <- substr(paste(parts, collapse = " "), 1, 2000)
  if (is.null(recorded$known[[key]])) {
    recorded$known[[key]] <- length(recorded$values)
    recorded$room <- recorded$room - length(cells) - length(seen$texts)
    recorded$values[[length(recorded$values) + 1]] <- list(
      kind = seen$kind, shape = I(seen$shape), texts = I(seen$texts),
      numbers = listed_numbers(cells), fitted = listed_numbers(seen$fitted)
    )
  }
  recorded$known[[key]]
}

listed_numbers <- function(cells) {
  cells[is.na(cells)] <- NaN
  paste(sprintf("%.12g", cells), collapse = " ")
}

# A table's numbers come column by column. A fit's are its response and then its design.
sketched <- function(kind, shape = NULL, numbers = NULL, texts = NULL, fitted = NULL) {
  texts <- as.character(texts[seq_len(min(length(texts), MAX_WATCHED_TEXTS))])
  texts[is.na(texts)] <- "NA"
  list(
    kind = kind, shape = as.integer(shape), numbers = as.double(numbers), texts = substr(texts, 1, 120),
    fitted = as.double(fitted)
  )
}

sketch <- function(value, depth = 0) {
  if (is.null(value)) {
    sketched("none")
  } else if (is.atomic(value)) {
    sketch_vector(value)
  } else if (is.data.frame(value)) {
    columns <- Filter(function(column) is.numeric(column) || is.logical(column), unclass(value))
    sketched("table", c(nrow(value), length(columns)), unlist(columns, use.names = FALSE), names(columns))
  } else if (inherits(value, "lm")) {
    tryCatch(sketch_fit(value), error = function(error) sketched("other"))
  } else if (inherits(value, "formula")) {
    sketched("text", texts = paste(deparse(value), collapse = ""))
  } else if (is.list(value) && !is.object(value) && depth < 3) {
    parts <- lapply(value, function(part) if (!inherits(part, "lm")) sketch(part, depth + 1)$numbers)
    sketched(if (is.null(names(value))) "list" else "record", length(value), unlist(parts, use.names = FALSE))
  } else {
    sketched("other", texts = class(value)[1])
  }
}

sketch_vector <- function(value) {
  shape <- if (is.matrix(value)) dim(value) else if (length(value) != 1) length(value)
  if (is.numeric(value) || is.logical(value)) {
    sketched(if (is.logical(value) && !all(is.na(value))) "flag" else "number", shape, value)
  } else {
    sketched("text", shape, texts = value)
  }
}

sketch_fit <- function(fit) {
  for (known in recorded$fits) {
    if (identical(known$residuals, fit$residuals) && identical(known$names, names(fit$coefficients))) {
      return(known$sketch)
    }
  }
  cells <- cbind(as.double(fit$model[[1]]), stats::model.matrix(fit))
  made <- sketched("fit", dim(cells), cells, fitted = fit$fitted.values)
  known <- list(residuals = fit$residuals, names = names(fit$coefficients), sketch = made)
  recorded$fits <- c(list(known), utils::head(recorded$fits, 3)) # A fit is seen again at each use.
  made
}
