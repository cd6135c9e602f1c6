# Run a watched or edited copy of the student's functions, for the tutor. The originals stay as they are.

# Work is counted in rough microseconds, from what is called and never from a clock.
CALL_COSTS <- c(
  lm = 800, glm = 2000, predict = 450, summary = 200, confint = 300, data.frame = 250, rbind = 150, "[" = 25,
  model.matrix = 500, cor = 40, cv.glm = 15000, tibble = 700, mutate = 1500, summarise = 1500, filter = 1000,
  select = 1200, slice_max = 2500, arrange = 2000, bind_rows = 400, group_by = 1200, map_dfr = 600
)
OTHER_CALL_COST <- 2
trial <- new.env()

answer_trial <- function(request) {
  if (!is.null(request$arguments)) trial$arguments <- serialize(request$arguments, NULL, xdr = FALSE)
  trial$left <- request$allowance
  start_watching()
  tools <- list(.spend = spend_work, .watch = watch, .watch_after = watch_after, print = quietly)
  scope <- list2env(tools, parent = globalenv())
  set.seed(request$draw) # Code that never sets a seed then gets the same feedback each time.
  outcome <- guarded(suppressMessages(suppressWarnings(callCC(function(leave) {
    trial$leave <- leave # Unlike an error, this passes through the student's own tryCatch().
    for (definition in str2expression(request$code)) eval(metered(definition), scope)
    encode(call_with(scope[[request$`function`]], unserialize(trial$arguments)))
  }))))
  # An edit may ask for too much memory, and R carries on after that.
  if (!identical(outcome$error$kind, "MemoryError")) end_if_fatal(outcome$error)
  work <- as.integer(request$allowance - trial$left)
  send(trial = list(value = outcome$value, work = work, trace = watched()))
}

quietly <- function(x, ...) invisible(x)

spend_work <- function(cost) {
  trial$left <- trial$left - cost
  if (trial$left < 0) trial$leave(NULL)
}

# The same code, with the body of each loop and function paying for the calls in it.
metered <- function(code) {
  bodies <- c("for" = 4, "while" = 3, "repeat" = 2, "function" = 3)
  if (!is.call(code) || !any(names(bodies) %in% all.names(code))) {
    return(code)
  }
  for (at in seq_along(code)) {
    if (is.call(code[[at]])) code[[at]] <- metered(code[[at]])
  }
  at <- if (is.name(code[[1]])) bodies[as.character(code[[1]])] else NA
  if (!is.na(at)) code[[at]] <- call("{", call(".spend", cost_of(code[[at]])), code[[at]])
  code
}

# What inner loops and functions pay for themselves is left out.
cost_of <- function(code) {
  costs <- CALL_COSTS[all.names(code)]
  costs[is.na(costs)] <- OTHER_CALL_COST
  max(OTHER_CALL_COST, sum(costs) - paid_inside(code))
}

paid_inside <- function(code) {
  if (!is.call(code) || !".spend" %in% all.names(code)) {
    return(0)
  }
  if (identical(code[[1]], quote(.spend))) code[[2]] else sum(vapply(as.list(code), paid_inside, 0))
}
