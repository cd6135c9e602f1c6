# Heldout in the R console. This file only calls the program `check`, so there is no package to install.
#
#   check(3)        check exercise 3, as it is saved     check()          your progress, and what is next
#   hint(3)         one more hint                        show_task(3)     the task
#   load_case(3)    arguments to try your function on    solution(3)      a solution
#   start_again(3)  put the starter back, and keep a copy of your work
local({ # nolint: cyclocomp_linter.
  sourced <- Filter(is.character, lapply(sys.frames(), function(frame) frame$ofile))
  sourced <- Filter(function(file) basename(file) == "heldout.R" && file.exists(file), sourced)
  root <- normalizePath(if (length(sourced)) dirname(sourced[[length(sourced)]]) else ".", "/")
  known <- new.env()

  # RStudio does not always have the terminal's PATH, and this folder may have been made on another computer.
  candidates <- function() {
    notes <- list.files(file.path(root, ".heldout"), "^installed-", full.names = TRUE)
    noted <- unlist(lapply(notes[order(file.mtime(notes), decreasing = TRUE)], readLines, encoding = "UTF-8"))
    home <- Sys.getenv(if (.Platform$OS.type == "windows") "USERPROFILE" else "HOME")
    programs <- c(Sys.which("check"), file.path(home, ".local", "bin", c("check", "check.exe")))
    places <- c(".venv/bin/python", ".venv/Scripts/python.exe", "*conda3/bin/python", "*conda3/python.exe")
    pythons <- c(Sys.which(c("python3", "python", "py")), Sys.glob(outer(c(root, home), places, file.path)))
    as_module <- function(python) c(python, "-P", "-m", "checker")
    every <- c(lapply(noted, as_module), as.list(programs), lapply(pythons, as_module))
    Filter(function(command) file.exists(command[1]), unname(every))
  }

  program <- function() {
    is_heldout <- function(command) any(grepl("^[Hh]eldout\\b", output_of(command, "--version")))
    if (is.null(known$program)) known$program <- Find(is_heldout, candidates())
    if (is.null(known$program)) {
      stop(
        "Heldout cannot be found on this computer. Install it as your course says. If it is installed, ",
        "open a terminal in which `check` works, go to ", root, " and type `check init` there, once.",
        call. = FALSE
      )
    }
    known$program
  }

  # The checker uses this very R, with the same packages.
  output_of <- function(command, arguments) {
    settings <- c(
      HELDOUT_CONSOLE = "r", HELDOUT_RSCRIPT = Sys.glob(file.path(R.home("bin"), "Rscript*"))[1],
      R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep),
      PYTHONIOENCODING = "utf-8", COLUMNS = min(getOption("width"), 100), NO_COLOR = "1"
    )
    before <- Sys.getenv(names(settings), NA)
    folder <- setwd(root)
    on.exit({
      setwd(folder)
      Sys.unsetenv(names(settings))
      if (!all(is.na(before))) do.call(Sys.setenv, as.list(before[!is.na(before)]))
    })
    do.call(Sys.setenv, as.list(settings))
    lines <- tryCatch(
      suppressWarnings(system2(command[1], shQuote(c(command[-1], arguments)), stdout = TRUE, stderr = TRUE)),
      error = function(error) structure(conditionMessage(error), status = 3L)
    )
    Encoding(lines) <- "UTF-8"
    lines
  }

  run <- function(...) {
    arguments <- c(...)
    lines <- output_of(program(), arguments)
    if (identical(attr(lines, "status"), 2L)) {
      stop(sub("^Error: ", "", paste(lines, collapse = "\n")), call. = FALSE)
    }
    lines
  }

  whole <- function(number) {
    if (missing(number) || length(number) != 1 || !grepl("^[0-9]+$", format(number, scientific = FALSE))) {
      stop("Give a whole number, as in check(3) or load_case(3, case = 2).", call. = FALSE)
    }
    format(number, scientific = FALSE)
  }

  option <- function(name, number) if (!is.null(number)) c(name, whole(number))

  save_documents <- function() {
    if (exists(".rs.api.documentSaveAll")) try(get(".rs.api.documentSaveAll")(), silent = TRUE)
  }

  # RStudio's viewer shows only what is in R's temporary folder.
  view <- function(page) {
    if (is.function(getOption("viewer")) && file.exists(file.path(root, "feedback", page))) {
      file.copy(file.path(root, "feedback"), tempdir(TRUE), recursive = TRUE)
      getOption("viewer")(file.path(tempdir(), "feedback", page))
    }
  }

  page_of <- function(number) sprintf("exercise_%02d.html", as.integer(number))

  check <- function(number, file = NULL, seed = NULL, timeout = NULL) {
    save_documents()
    if (missing(number)) {
      writeLines(run("list"))
      view("index.html")
      return(invisible())
    }
    if (!is.null(file)) file <- normalizePath(file, mustWork = FALSE)
    lines <- run("exercise", whole(number), file, option("--seed", seed), option("--timeout", timeout))
    writeLines(lines)
    view(page_of(number))
    invisible(is.null(attr(lines, "status")))
  }

  hint <- function(number) writeLines(run("hint", whole(number)))

  show_task <- function(number) writeLines(run("show", whole(number)))

  solution <- function(number) {
    question <- "Show the solution? If you have not passed yet, your page will note that you looked."
    number <- whole(number)
    is_wanted <- !interactive() || isTRUE(utils::askYesNo(question, FALSE))
    if (is_wanted) writeLines(run("solution", number, "--yes"))
  }

  start_again <- function(number) {
    save_documents()
    writeLines(run("reset", whole(number)))
  }

  load_case <- function(number, case = 1, seed = NULL) {
    lines <- run("case", whole(number), "--language", "r", option("--case", case), option("--seed", seed))
    code <- grep("^structure[(]", lines, value = TRUE)
    if (!length(code)) stop(paste(lines, collapse = "\n"), call. = FALSE)
    arguments <- eval(str2lang(code), baseenv())
    list2env(arguments, parent.frame())
    message("Made for exercise ", number, ": ", paste(names(arguments), collapse = ", "))
    invisible(arguments)
  }

  # The chunks of a document, less its scratch space and those that are switched off.
  chunks_of <- function(document) {
    text <- paste(readLines(document, encoding = "UTF-8", warn = FALSE), collapse = "\n")
    chunks <- regmatches(text, gregexpr("(?ms)^ *```+ *[{]r\\b.*?^ *```", text, perl = TRUE))[[1]]
    unwanted <- "\\b(load_case|check)[(]|\\beval *[:=] *(false|FALSE|F)\\b"
    gsub("(?m)^ *```.*$", "", grep(unwanted, chunks, value = TRUE, invert = TRUE, perl = TRUE), perl = TRUE)
  }

  # source("exercise_05.R") finds exercise_05.qmd too, and runs no scratch space for another file's sake.
  source <- function(file, local = FALSE, ...) {
    is_exercise <- !missing(file) && is.character(file) && grepl("^exercise_[0-9]+[.]R$", basename(file[1]))
    documents <- if (is_exercise) Filter(file.exists, paste0(sub("R$", "", file), c("qmd", "Rmd")))
    is_nested <- any(vapply(sys.frames(), function(frame) is.character(frame$ofile), NA))
    if (is_exercise && file.exists(file) && is_nested) {
      is_scratch <- function(code) startsWith(deparse(code)[1], "if (interactive())")
      code <- Filter(Negate(is_scratch), parse(file, encoding = "UTF-8"))
    } else if (length(documents) && !file.exists(file)) {
      code <- parse(text = chunks_of(documents[1]), encoding = "UTF-8")
    } else {
      usual <- sys.call()
      usual[[1]] <- quote(base::source)
      return(eval.parent(usual))
    }
    where <- if (is.environment(local)) local else if (local) parent.frame() else globalenv()
    invisible(eval(code, where))
  }

  # On the search path, rm(list = ls()) does not remove them.
  if ("heldout" %in% search()) detach("heldout")
  commands <- c("check", "hint", "show_task", "solution", "start_again", "load_case", "source")
  attach(mget(commands, environment()), name = "heldout", warn.conflicts = FALSE)
})
