# One job: load a student's code, then answer requests.

job <- new.env()

use_utf8 <- function() {
  if (!l10n_info()$`UTF-8` && .Platform$OS.type == "unix") {
    Find(function(locale) nzchar(suppressWarnings(Sys.setlocale("LC_CTYPE", locale))), c("C.UTF-8", "UTF-8"))
  }
}

# If a package is missing or broken, the student's own library() will say so.
preload <- function(packages) {
  for (package in packages) suppressMessages(suppressWarnings(requireNamespace(package, quietly = TRUE)))
}

serve <- function() {
  send(ready = TRUE)
  list2env(as.list(eval(receive(), baseenv())), job)
  prepared <- attempt(prepare())$error
  send(prepared = if (is.null(prepared)) TRUE else prepared$message)
  if (is.null(prepared)) work()
  originals$quit("no", runLast = FALSE)
}

prepare <- function() {
  setwd(dirname(job$file))
  set.seed(NULL)
  mem.maxVSize(0.75 * job$memory / 2^20) # The rest is for R itself.
}

work <- function() {
  end_if_fatal(guarded(for (cell in job$cells) run_script(cell[[1]], cell[[2]]))$error)
  restore_definitions()
  send(loaded = load_summary())
  while (!is.null(request <- receive())) {
    request <- eval(request, baseenv())
    # A request is list(kind = details), and is answered by the function answer_<kind>.
    get(paste0("answer_", names(request)[1]), mode = "function")(request[[1]])
  }
}

# As attempt(), on the clock and with its printing captured.
guarded <- function(code) with_output_captured(with_clock(attempt(code)))

answer_call <- function(arguments) {
  before <- serialize(arguments, NULL, xdr = FALSE) # data.table changes a table where it lies.
  outcome <- guarded(encode(call_with(students_function(), arguments)))
  end_if_fatal(outcome$error)
  if (is.null(outcome$error)) outcome$changed <- !identical(unserialize(before), arguments)
  send(returned = outcome)
}

# By position, from variables named after the parameters, as a call typed at the console would be.
call_with <- function(fun, arguments) {
  home <- list2env(structure(list(fun), names = job$`function`), parent = globalenv())
  caller <- list2env(arguments, parent = home)
  eval(as.call(lapply(c(job$`function`, names(arguments)), as.name)), caller)
}
