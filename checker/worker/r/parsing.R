# A script as its top-level expressions. Where R cannot read a part, the rest is still read.

MAX_SLIPS <- 200
NAME <- "[[:alpha:].][[:alnum:]._]*"
ASSIGNMENT <- sprintf("^`?(%s)`? *(<?<-|=[^=]).*", NAME)
HOLDS_CODE <- "^\\s*[^#[:space:]]"
# A line that begins like this, at the left edge, is taken to begin a new expression.
FRESH_START <- sprintf("^(`?%s`? *(<?<-|=|::)|%s[(]|(if|for|while) *[(])", NAME, NAME)

# A list of statements, each with its `place`, the names it `binds`, and its `code` or else an `error`.
read_script <- function(file, text) {
  lines <- strsplit(text, "\r\n?|\n")[[1]]
  srcfile <- srcfilecopy(file, lines)
  srcfile$students <- TRUE
  statements <- list()
  first <- 1
  for (slip in seq_len(MAX_SLIPS)) {
    unread <- replace(lines, seq_len(first - 1), "") # Blank lines keep the numbering.
    whole <- try_parse(unread, srcfile)
    readable <- if (is.expression(whole)) whole else readable_start(unread, srcfile)
    statements <- c(statements, Map(statement, readable, attr(readable, "srcref"), USE.NAMES = FALSE))
    if (is.expression(whole)) break
    ends <- vapply(attr(readable, "srcref"), function(reference) reference[[3]], 0)
    start <- first_line(lines, HOLDS_CODE, after = max(ends, first - 1), otherwise = max(ends, first))
    broken <- unreadable(whole, unread, start, srcfile)
    # The lines after a slip often look wrong only because of it.
    if (start > first || slip == 1 || length(broken$binds)) statements <- c(statements, list(broken))
    first <- first_line(lines, FRESH_START, after = start, otherwise = length(lines) + 1)
  }
  statements
}

try_parse <- function(lines, srcfile = "<text>", n = NULL) {
  if (!length(lines)) {
    return(expression())
  }
  tryCatch(
    suppressWarnings(parse(text = lines, n = n, srcfile = srcfile, encoding = "UTF-8")),
    error = identity
  )
}

# As many expressions as can be read before the first slip.
readable_start <- function(lines, srcfile) {
  count <- last_that(function(n) is.expression(try_parse(lines, n = n)), sum(nchar(lines, "bytes")))
  if (count) try_parse(lines, srcfile, count) else expression()
}

# The largest number up to `limit` for which a test holds, if it holds for all below that and none above.
last_that <- function(holds, limit) {
  low <- 0
  while (low < limit) {
    middle <- ceiling((low + limit) / 2)
    if (holds(middle)) low <- middle else limit <- middle - 1
  }
  low
}

first_line <- function(lines, pattern, after, otherwise) {
  found <- grep(pattern, lines)
  c(found[found > after], otherwise)[1]
}

statement <- function(code, reference) {
  list(code = list(code), reference = reference, place = place_of(reference), binds = names_bound_by(code))
}

names_bound_by <- function(code) {
  if (is_assignment(code)) {
    c(as.character(code[[2]]), names_bound_by(code[[3]]))
  } else if (is.call(code) && any(c("library", "require", "source", "p_load") %in% all.names(code))) {
    "*"
  } else {
    character()
  }
}

is_assignment <- function(code) {
  is_call_to(code, c("<-", "=", "<<-")) && length(code) == 3 && mode(code[[2]]) %in% c("name", "character")
}

is_call_to <- function(code, names) is.call(code) && is.name(code[[1]]) && as.character(code[[1]]) %in% names

unreadable <- function(error, lines, start, srcfile) {
  said <- as_utf8(conditionMessage(error))
  message <- sub("^.*?:[0-9]+:[0-9]+: ", "", strsplit(said, "\n")[[1]][1], perl = TRUE)
  line <- if (grepl("end of input", message)) start else max(start, slip_line(lines))
  # What is indented, or only closes a bracket, was meant as a part of the expression above it.
  opening <- max(1, grep("^[^[:space:]#})]", srcfile$lines[seq_len(start)]))
  binds <- sub(ASSIGNMENT, "\\1", grep(ASSIGNMENT, trimws(srcfile$lines[c(opening, start)]), value = TRUE))
  failure <- list(kind = "SyntaxError", message = message, places = list(place(srcfile, line)))
  list(error = failure, place = place(srcfile, start), binds = unique(binds))
}

# R gives no line for some slips, such as the backslash in "C:\Users". It is the first that brings them on.
slip_line <- function(lines) {
  said <- function(count) {
    result <- try_parse(lines[seq_len(count)])
    if (is.expression(result)) "" else conditionMessage(result)
  }
  whole <- said(length(lines))
  given <- regmatches(whole, regexec("^<text>:([0-9]+):", whole))[[1]]
  is_sound <- function(count) said(count) != whole
  if (length(given)) as.integer(given[2]) else last_that(is_sound, length(lines)) + 1
}
