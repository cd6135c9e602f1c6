# A result as the plain data of checker/protocol.py, ready for json().

MAX_CELLS <- 200000
MAX_DEPTH <- 6
MAX_TEXT <- 1000

encode <- function(value) {
  budget <- new.env()
  budget$cells <- 0
  encode_value(value, 0, budget)
}

spend <- function(budget, cells) {
  budget$cells <- budget$cells + cells
  if (budget$cells > MAX_CELLS) abandon("TooLarge")
}

encode_value <- function(value, depth, budget) {
  if (is.null(value)) {
    NULL
  } else if (is.atomic(value) && length(value) == 1 && is.null(names(value)) && is.null(dim(value))) {
    unclass(encode_cells(value, depth, budget))
  } else if (depth >= MAX_DEPTH || !is_data(value)) {
    spend(budget, 1)
    list(type = "opaque", name = class(value)[1])
  } else {
    encode_container(value, depth + 1, budget)
  }
}

# A list with a class is data too, unless it holds code, as a fitted model or a plot does.
is_data <- function(value) {
  is_code <- function(part) is.language(part) || is.function(part) || is.environment(part)
  if (is.list(value)) {
    !is.object(value) || is.data.frame(value) || !any(vapply(unclass(value), is_code, NA))
  } else {
    is.atomic(value) && length(dim(value)) <= 2
  }
}

encode_container <- function(value, depth, budget) {
  cells <- function(x) encode_cells(x, depth, budget)
  labels <- function(names, count) encode_labels(names, count, budget)
  as_table <- function(columns, names, rows, count) {
    spend(budget, 50 * (1 + length(columns)))
    list(
      type = "table", index = labels(rows, count), names = labels(names, length(columns)),
      columns = lapply(unname(columns), cells)
    )
  }
  if (is.data.frame(value)) {
    count <- .row_names_info(value, 2)
    rows <- if (.row_names_info(value) > 0) as.character(attr(value, "row.names"))
    as_table(lapply(unclass(value), as_column, count), names(value), rows, count)
  } else if (is.matrix(value)) {
    spend(budget, ncol(value))
    columns <- lapply(seq_len(ncol(value)), function(j) unclass(value)[, j])
    if (is.null(unlist(dimnames(value)))) {
      list(type = "array", shape = I(dim(value)), values = cells(t(value)))
    } else {
      as_table(columns, colnames(value), rownames(value), nrow(value))
    }
  } else if (is.null(names(value))) {
    values <- cells(value)
    if (is.list(value)) values else list(type = "array", shape = I(length(value)), values = values)
  } else if (is.list(value)) {
    list(type = "record", names = labels(names(value), length(value)), values = cells(value))
  } else {
    spend(budget, 50)
    list(type = "series", index = labels(names(value), length(value)), values = cells(value))
  }
}

# A column of a data frame may itself be a matrix or a data frame, as after scale().
as_column <- function(column, count) {
  if (is.data.frame(column) && length(column) == 1) {
    as_column(column[[1]], count)
  } else if (is.data.frame(column) || length(column) != count) {
    rep(list(emptyenv()), count)
  } else {
    column
  }
}

encode_cells <- function(x, depth, budget) {
  spend(budget, length(x))
  if (is.list(x)) {
    return(lapply(unname(c(unclass(x))), encode_value, depth, budget))
  }
  x <- if (is.factor(x) || inherits(x, c("Date", "POSIXt"))) as.character(x) else as.vector(unclass(x))
  I(if (is.character(x)) substr(as_utf8(x), 1, MAX_TEXT) else x)
}

# What has no name is labelled by its position.
encode_labels <- function(names, count, budget) {
  spend(budget, count)
  unnamed <- is.na(names) | names == ""
  if (all(unnamed)) {
    return(I(seq_len(count) - 1L))
  }
  names <- substr(as_utf8(unname(names)), 1, MAX_TEXT)
  if (any(unnamed)) replace(as.list(names), unnamed, which(unnamed) - 1L) else I(names)
}
