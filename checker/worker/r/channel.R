# The channel to the checker. A request is one line of R, since base R cannot read JSON; a reply is one
# line of JSON behind a mark. Neither holds a connection open, so a script cannot close or divert them.

# The next request, unevaluated, or NULL when the checker has gone.
receive <- function() {
  connection <- file("stdin", "r")
  on.exit(close(connection))
  line <- readLines(connection, n = 1)
  if (length(line)) str2lang(line)
}

send <- function(...) {
  line <- paste0("\n\x1e", json(list(...)))
  connection <- getConnection(1) # Unlike stdout(), this is not moved by sink().
  writeLines(line, connection, useBytes = TRUE)
  flush(connection)
}

# A named list is an object and any other list an array. A vector is one value, unless it is in I().
json <- function(x) {
  if (is.null(x)) {
    "null"
  } else if (is.list(x)) {
    items <- vapply(x, json, "", USE.NAMES = FALSE)
    if (is.null(names(x))) json_array(items) else json_object(names(x), items)
  } else if (inherits(x, "AsIs") || length(x) != 1) {
    json_array(json_cells(unclass(x)))
  } else {
    json_cells(x)
  }
}

json_array <- function(items) paste0("[", paste(items, collapse = ","), "]")

json_object <- function(keys, items) paste0("{", paste0("\"", keys, "\":", items, collapse = ","), "}")

json_cells <- function(x) {
  cells <- switch(typeof(x),
    logical = c("false", "true")[x + 1],
    integer = sprintf("%d", x),
    double = sub("^(-?[0-9]+)$", "\\1.0", chartr(",", ".", sprintf("%.17g", x)), perl = TRUE),
    json_text(as.character(x))
  )
  special <- function(text) sprintf("{\"type\":\"number\",\"text\":\"%s\"}", text)
  cells[is.na(x)] <- special("nan")
  if (is.double(x)) {
    cells[is.infinite(x)] <- special(ifelse(x[is.infinite(x)] > 0, "inf", "-inf"))
  }
  cells
}

# Only ASCII is written, which every console passes on unchanged.
json_text <- function(text) {
  awkward <- grepl("[^ -~]|[\"\\\\]", text, perl = TRUE, useBytes = TRUE)
  text[awkward] <- vapply(as_utf8(text[awkward]), escaped, "")
  sprintf("\"%s\"", text)
}

as_utf8 <- function(text) iconv(enc2utf8(text), "UTF-8", "UTF-8", sub = "?")

escaped <- function(text) {
  points <- utf8ToInt(text)
  beyond <- points - 65536L
  written <- ifelse(
    beyond < 0,
    sprintf("\\u%04x", points),
    sprintf("\\u%04x\\u%04x", 55296L + beyond %/% 1024L, 56320L + beyond %% 1024L)
  )
  plain <- points %in% setdiff(32:126, utf8ToInt("\"\\"))
  written[plain] <- intToUtf8(points[plain], multiple = TRUE)
  paste(written, collapse = "")
}
