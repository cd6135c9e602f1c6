# Surroundings in which careless code does no harm: no waiting, no flood, no window, nothing installed.

OUTPUT_BYTES <- 4000
originals <- new.env()
printed <- new.env()
printed$room <- OUTPUT_BYTES

install_guards <- function() {
  do_nothing <- function(...) invisible()
  refuse <- function(kind) function(...) abandon(kind)
  stand_in("base", c("quit", "q"), refuse("SystemExit"))
  stand_in("base", c("readline", "file.choose"), refuse("AskedForInput"))
  stand_in("utils", c("menu", "select.list", "askYesNo", "edit", "fix"), refuse("AskedForInput"))
  stand_in("base", c("browser", "debug", "debugonce", "file.show", "setTimeLimit"), do_nothing)
  stand_in("utils", c("View", "browseURL", "file.edit"), do_nothing)
  stand_in("utils", c("install.packages", "update.packages", "remove.packages"), do_nothing)
  stand_in("base", "source", source_helper)
  commands <- c("check", "hint", "load_case", "solution", "show_task", "start_again")
  attach(sapply(commands, function(name) refuse("CheckerCall")), name = "heldout", warn.conflicts = FALSE)
  options(device = function(...) grDevices::pdf(NULL), keep.source = TRUE, keep.parse.data = FALSE)
}

# Inside the package too, so that `utils::install.packages` is the stand-in as well.
stand_in <- function(package, names, replacement) {
  for (name in names) {
    originals[[name]] <- get(name, asNamespace(package))
    for (envir in list(asNamespace(package), as.environment(paste0("package:", package)))) {
      unlockBinding(name, envir)
      assign(name, replacement, envir)
      lockBinding(name, envir)
    }
  }
}

# Passes on the first few thousand bytes that the code prints, and undoes any sink() that it leaves open.
with_output_captured <- function(code) {
  connection <- if (printed$room > 0) rawConnection(raw(), "w") else file(nullfile(), "w")
  printed$connection <- connection
  sink(connection)
  sink(connection, type = "message")
  on.exit(release_output())
  code
}

release_output <- function() {
  sink(type = "message")
  while (sink.number() > 0) suppressWarnings(try(sink(), silent = TRUE))
  connection <- printed$connection
  is_open <- connection %in% getAllConnections() &&
    identical(attr(getConnection(connection), "conn_id"), attr(connection, "conn_id"))
  if (is_open) {
    bytes <- if (printed$room > 0) utils::head(rawConnectionValue(connection), printed$room)
    close(connection)
    printed$room <- printed$room - length(bytes)
    if (length(bytes)) send(output = rawToChar(bytes[bytes != 0]))
  }
}

# R notices between any two steps that time is up. Inside compiled code, the checker has to end the process.
with_clock <- function(code) {
  originals$setTimeLimit(elapsed = job$timeout)
  on.exit(originals$setTimeLimit())
  code
}

end_if_fatal <- function(failure) {
  if (!is.null(failure) && failure$kind %in% c("timeout", "MemoryError")) {
    originals$setTimeLimit()
    try(release_output(), silent = TRUE)
    send(stopped = failure)
    originals$quit("no", runLast = FALSE)
  }
}
