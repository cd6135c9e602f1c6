# How an R worker starts: Rscript main.R [package ...], with this folder in HELDOUT_WORKER.
#
# Its functions live apart from the student's, in an environment that sees only base R. So nothing that a
# script defines, masks or removes can reach them. Every other file in this folder only defines things.
local({
  worker <- new.env(parent = baseenv())
  files <- list.files(Sys.getenv("HELDOUT_WORKER"), "[.]R$", full.names = TRUE)
  for (file in files[basename(files) != "main.R"]) {
    eval(parse(file, keep.source = FALSE), worker)
  }
  worker$use_utf8()
  worker$install_guards()
  if (is.null(getOption("heldout.template"))) {
    worker$preload(commandArgs(trailingOnly = TRUE))
    worker$serve()
  } else {
    worker$serve # A template calls this in each process that it forks.
  }
})
