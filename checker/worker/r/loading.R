# Run a student's files one expression at a time, so that a broken scratch line costs nothing.

MAX_SKIPPED <- 50
LOOPS <- c("for", "while", "repeat", "replicate")

loaded <- new.env()
loaded$skipped <- list()
loaded$empty <- TRUE
loaded$called_checker <- FALSE
loaded$definitions <- list() # What was assigned at the top level. A function gives way only to another.
loaded$sourcing <- character()

run_script <- function(file, text, envir = globalenv()) {
  for (statement in read_script(file, text)) {
    loaded$empty <- FALSE
    if (!is.null(statement$error)) {
      skip(statement, statement$error)
    } else if (!is_left_out(statement)) {
      run_statement(statement, envir)
    }
  }
}

run_statement <- function(statement, envir) {
  send(running = statement$place)
  code <- structure(as.expression(statement$code), srcref = list(statement$reference))
  failure <- attempt(eval(code, envir))$error
  if (!is.null(failure)) {
    failure$places <- unique(c(list(statement$place), failure$places))
    end_if_fatal(failure)
    loaded$called_checker <- loaded$called_checker || failure$kind == "CheckerCall"
    # Lines that use a loaded case are scratch work too, and need no note.
    uses_case <- loaded$called_checker && failure$kind != "MissingPackage"
    if (!uses_case) skip(statement, failure)
  }
  remember(c(setdiff(statement$binds, "*"), job$`function`))
}

is_left_out <- function(statement) {
  here <- list(basename(statement$place[[1]]), statement$place[[2]])
  any(vapply(job$skip, identical, NA, here)) || (job$hurry && is_experiment(statement$code[[1]]))
}

# Does this expression loop, or call one of the student's functions?
is_experiment <- function(code) {
  while (is_assignment(code)) code <- code[[3]]
  !is_call_to(code, "function") && any(all.names(code) %in% c(LOOPS, own_functions()))
}

own_functions <- function() as.character(names(Filter(is.function, loaded$definitions)))

skip <- function(statement, failure) {
  if (job$`function` %in% statement$binds || length(loaded$skipped) < MAX_SKIPPED) {
    item <- list(place = statement$place, binds = I(statement$binds), error = failure)
    loaded$skipped <- c(loaded$skipped, list(item))
  }
}

# The last definition wins, even if scratch work then removes it, or reuses its name for a result.
remember <- function(names) {
  for (name in names[nzchar(names)]) {
    value <- get0(name, globalenv(), inherits = FALSE)
    known <- loaded$definitions[[name]]
    if (is.function(value) && !identical(value, known, ignore.srcref = FALSE)) {
      loaded$skipped <- lapply(loaded$skipped, function(item) {
        replace(item, "binds", list(I(setdiff(item$binds, name))))
      })
    }
    if (is.function(value) || !(is.null(value) || is.function(known))) loaded$definitions[[name]] <- value
  }
}

restore_definitions <- function() {
  is_lost <- function(name, value) {
    !exists(name, globalenv(), mode = if (is.function(value)) "function" else "any")
  }
  lost <- as.logical(Map(is_lost, names(loaded$definitions), loaded$definitions))
  if (any(lost)) attach(loaded$definitions[lost], name = "removed by the script", warn.conflicts = FALSE)
}

students_function <- function() {
  found <- loaded$definitions[[job$`function`]]
  if (is.function(found)) found
}

# In place of source(): the student's other files, which the checker has read, get the same patience.
source_helper <- function(file, local = FALSE, ...) {
  envir <- if (is.environment(local)) local else if (isTRUE(local)) parent.frame() else globalenv()
  name <- if (is.character(file)) sub(".*[/\\\\]", "", file[1]) else ""
  if (!name %in% names(job$helpers)) {
    return(originals$source(file, local = envir, ...))
  }
  if (!name %in% loaded$sourcing) {
    loaded$sourcing <- c(name, loaded$sourcing)
    on.exit(loaded$sourcing <- loaded$sourcing[-1])
    for (cell in job$helpers[[name]]) run_script(cell[[1]], cell[[2]], envir)
  }
  invisible()
}

load_summary <- function() {
  list(
    skipped = loaded$skipped,
    empty = loaded$empty,
    functions = I(own_functions()),
    `function` = if (!is.null(students_function())) signature(students_function())
  )
}

signature <- function(fun) {
  parameters <- as.character(names(formals(args(fun))))
  reference <- attr(fun, "srcref")
  list(
    parameters = I(parameters),
    fits = "..." %in% parameters || length(parameters) >= job$arguments,
    place = if (is.null(reference)) list("", 0L, "") else place_of(reference)
  )
}
