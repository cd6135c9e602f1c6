# Run a student's code, and say what went wrong and on which of their lines.

MAX_MESSAGE <- 340
MAX_WARNINGS <- 20
# Errors that mean the same in every language, by R's words for them.
KINDS <- c(
  timeout = "^reached (elapsed|CPU) time limit",
  MemoryError = "^(vector memory|cons memory|memory exhausted|cannot allocate (vector|memory))",
  RecursionError = "^(evaluation nested too deeply|C stack usage|node stack overflow|protect[(][)]:)",
  NotImplementedError = "^Put your code in place of this line",
  MissingPackage = "^there is no package called"
)
heard <- new.env()

# Gives list(value = ) or list(error = ). Warnings are passed on, and never stop the code.
attempt <- function(code) {
  places <- list()
  withRestarts(
    tryCatch(
      withCallingHandlers(
        list(value = code),
        error = function(error) places <<- places_now(),
        warning = pass_on,
        packageStartupMessage = function(message) tryInvokeRestart("muffleMessage")
      ),
      error = function(error) list(error = describe(error, places))
    ),
    heldout_abandon = function(failure) list(error = failure)
  )
}

# Leave the innermost attempt, in a way that the student's own tryCatch() cannot stop.
abandon <- function(kind, message = "") {
  invokeRestart("heldout_abandon", list(kind = kind, message = message, places = places_now()))
}

describe <- function(error, places) {
  message <- message_of(error)
  kind <- c(names(KINDS)[vapply(KINDS, grepl, NA, message)], "Error")[1]
  if (kind == "RecursionError") places <- places_of_recursion() # R leaves no room to look at the calls.
  list(kind = kind, message = message, places = places)
}

places_of_recursion <- function() {
  functions <- loaded$definitions[own_functions()]
  calls_itself <- function(name, fun) name %in% all.names(body(fun)) && !is.null(attr(fun, "srcref"))
  recursive <- functions[as.logical(Map(calls_itself, names(functions), functions))]
  if (length(recursive) == 1) list(place_of(attr(recursive[[1]], "srcref"))) else list()
}

# The tidyverse wraps a condition in others, which only say where it happened.
message_of <- function(condition) {
  while (is.list(condition) && inherits(condition[["parent"]], "condition")) {
    condition <- condition[["parent"]]
  }
  message <- tryCatch(paste(conditionMessage(condition), collapse = " "), error = function(error) "")
  substr(as_utf8(message), 1, MAX_MESSAGE)
}

pass_on <- function(warning) {
  message <- message_of(warning)
  if (length(heard$warnings) < MAX_WARNINGS && !message %in% heard$warnings) {
    heard$warnings <- c(heard$warnings, message)
    send(warning = list(kind = "Warning", message = message, places = places_now()))
  }
  tryInvokeRestart("muffleWarning")
}

# The student's lines that are running, innermost last.
places_now <- function() {
  references <- lapply(sys.calls(), attr, "srcref")
  theirs <- Filter(function(reference) isTRUE(attr(reference, "srcfile")$students), references)
  unique(lapply(theirs[seq_len(min(length(theirs), 100))], place_of))
}

place_of <- function(reference) place(attr(reference, "srcfile"), reference[[1]])

place <- function(srcfile, line) {
  code <- if (line <= length(srcfile$lines)) substr(trimws(srcfile$lines[line]), 1, 200) else ""
  list(srcfile$filename, as.integer(line), code)
}
