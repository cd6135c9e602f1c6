"""What to try, for the errors and warnings that beginners often meet in R."""

import re

from checker.outcomes import Failure

SYNTAX = "^SyntaxError"
# A pattern in "Kind: message", one in the line that failed, and the hint. The first that fits wins.
PYTHON_HABITS = [
    (SYNTAX, r"^def \w+\(", "`def` is Python. R writes `name <- function(a, b) {`, and ends it with `}`."),
    (
        SYNTAX,
        r"^(import|from) \w",
        "`import` is Python. R has `lm` built in, and loads a package with `library()`.",
    ),
    (
        SYNTAX,
        r"^for \w.* in ",
        "R puts brackets round a loop's head and braces round its body: `for (j in 1:k) { }`.",
    ),
    (SYNTAX, r"\belif\b", "R writes `} else if (condition) {`."),
    (
        SYNTAX,
        r"^(if|while) [^(]",
        "R puts brackets round a condition and braces round its body: `if (x > 0) { }`.",
    ),
    (SYNTAX, r"\breturn [^(]", "In R, `return` needs brackets: `return(result)`."),
    (SYNTAX, r"\w *[-+*/]= ", "R has no `+=`. Write `total <- total + x`."),
    (SYNTAX, r"(<-|=|\bin) *\[", "R makes a vector with `c(1, 2)`, and an empty one with `c()`."),
    (SYNTAX, r"\{ *[\"']\w+[\"'] *:", "R names its results in a list: `list(a = 1, b = 2)`."),
    (SYNTAX, r" (and|or|not) ", "R writes `&` for and, `|` for or, and `!` for not."),
    (
        SYNTAX,
        r"^[^%]*[\w)] *(%|//) *[\w(][^%]*$",
        "R writes a remainder as `a %% b`, and whole division as `a %/% b`.",
    ),
    (
        SYNTAX,
        r"\[ *:|: *\]",
        "R leaves an index empty to take everything, as in `data[rows, ]`. A range needs both ends.",
    ),
    ("object '(True|False|None)' not", "", "R has `TRUE`, `FALSE` and `NULL`, in capitals."),
    (
        r'could not find function "(len|str|int|float|zip|enumerate|sorted|(np|pd|smf)\.[\w.]+)"',
        "",
        "That function is Python's. R has `length(x)`, `nrow(data)`, `seq_along(x)`, `sqrt`, `mean` and `lm`.",
    ),
    (
        r"""(function "|object ')\w+\.(append|predict|fit|shape|columns|mean|sum|copy|items|keys|i?loc|values)["']""",
        "",
        "In R a dot is only a part of a name. Call a function on the object: `predict(fit, newdata = test)`, "
        "`nrow(data)`, `names(formulas)`, `values <- c(values, new)`.",
    ),
    ("length zero|less than one element", r"\[ *0 *[],]", "R counts from 1, so `x[0]` is empty."),
]
LINE_HINTS = [
    (
        SYNTAX,
        "[\u2018\u2019\u201c\u201d]",
        'That is a curly quote, as word processors make them. Type a plain `"`.',
    ),
    (SYNTAX, r"^[>+] ", "Leave out the `>` or `+` at the start of the line. It is the console's prompt."),
    (SYNTAX, r"^(%>%|\|>)", "A pipe goes at the end of a line, and not at the start of the next."),
    (SYNTAX, r"(?<![\w.])___", "Fill in each `___`."),
    (
        SYNTAX,
        r"^(EXPLANATION|ANSWER)",
        'A quote inside the text ends it early. Write the text as `r"( ... )"`, which may hold any quote.',
    ),
    ("unexpected '='", r"\b(if|while) *\(|\[", "Compare with `==`. A single `=` assigns."),
    (
        r"variable lengths differ|object '\w+' not found|invalid subscript type|comparison \(?[!=]",
        r"\b(subset|weights) *=",
        "`lm` looks for `subset` and `weights` among the columns, and then where the formula was made, which is "
        "outside your function. Pick the rows yourself: `lm(formula, data = data[fold != j, ])`.",
    ),
    (
        "Must group by variables found|[Cc]olumn .(group|outcome|time|predictor|exposure). (is not found|doesn't)",
        r"\((group|outcome|time|predictor|exposure)\b",
        "dplyr takes a name as it is written, and not the column's name that it holds. Write `.data[[group]]` in "
        "`group_by`, `filter` and `mutate`, and `all_of(group)` in `select`.",
    ),
    (
        "undefined columns selected|Can't subset columns",
        r"\w\[[^],[]*([=!<>]=|[<>!]|\[-|(?<=\[)-|rows|idx|index|held)[^],[]*\]",
        "Without a comma, `data[...]` picks columns. To pick rows, end with one: `data[fold != j, ]`.",
    ),
    (
        "object '.*' not found|variable lengths differ|contrasts can be|invalid type",
        r"\b(outcome|exposure|predictors?|covariates|term|candidate|response|chosen)\b *~"
        r"|~ *(outcome|exposure|predictors?|covariates|term|candidate|chosen|best)\b(?!\[)",
        "A formula takes a name as it is written, and not the column's name that it holds. Build it from text: "
        "`reformulate(predictors, response = outcome)`.",
    ),
]
# A pattern in "Kind: message", and the hint.
HINTS = [
    (
        "used without hex digits|unrecognized escape",
        "In text, R reads `\\` as an escape. Write `/` in a path.",
    ),
    ("INCOMPLETE_STRING", "A quote that opens here is never closed."),
    ("unexpected end of input", "A `{` or `(` in the code that starts here is never closed."),
    ("unexpected 'else'", "Put `else` on the same line as the `}` before it."),
    ("unexpected '[])}]'", "Count the brackets: this one closes nothing, or an earlier one is still open."),
    (
        "unexpected input",
        "R cannot use one of that line's characters, which may be invisible. Type it again.",
    ),
    (SYNTAX, "Look on that line and the one above it for a missing comma, bracket, quote or operator."),
    ("^MissingPackage", "Check its spelling, or install it once from the console with `install.packages()`."),
    (
        'could not find function "%>%"',
        "Put `library(dplyr)` at the top of the file, or use R's own pipe, `|>`.",
    ),
    (
        "could not find function",
        "Check the spelling and the capitals. If it comes from a package, the file needs its own `library()` "
        "line: the checker does not see what you loaded in the console.",
    ),
    (
        "object '.*' not found",
        "Check the spelling and the capitals. The function can rely on its arguments, but not on what you made in "
        "the console. Each case has its own column names, so take them from the arguments.",
    ),
    (
        "variable lengths differ|'newdata' had [0-9]+ rows? but",
        "Some of the formula's variables come from outside the table that is given as `data` or `newdata`. Name "
        "only columns in a formula, with no `$` or `[[`, and pick the rows in the table.",
    ),
    (
        "replacement has length zero|replacement has 0 rows",
        "The right side is empty. Look for a misspelt name after `$`, an index of 0, or a fold with no rows.",
    ),
    (
        "number of items to replace|replacement has [0-9]+ rows?|more elements supplied|must be size|Assigned data",
        "The two sides of this assignment have different lengths. Pick the same rows on both, and give "
        "`predict` the held-out rows as `newdata`.",
    ),
    (
        "longer object length|non-conformable|incompatible dimensions|differing number of rows|compatible sizes",
        "These do not have the same length. Print the `length()` or `dim()` of each, and pick the same rows for all.",
    ),
    (
        "factor .* has new levels?|contrasts can be applied only",
        "The rows that were fitted lack a value of a text column. Fit to all the other folds, and use only the "
        "formula's own columns.",
    ),
    (
        "undefined columns selected|Can't (subset|extract|select) column|[Cc]olumns? .*(doesn't exist|not found)",
        "The table has no such column. Each case has its own column names, so take them from the arguments. To "
        "pick rows and not columns, add a comma: `data[rows, ]`.",
    ),
    (
        "subscript out of bounds|no such index at level|recursive indexing failed",
        "There is no element with that name or position. Fold labels need not be 1, 2, 3, so they are no "
        "positions, and `[[ ]]` takes only one name.",
    ),
    (
        "incorrect number of (dimensions|subscripts)",
        "A comma in `[ , ]` needs a table, and this is a vector. To keep one column a table, add `drop = FALSE`.",
    ),
    (
        r"\$ operator is invalid for atomic vectors",
        'This is a vector or a matrix, and `$` is for lists and data frames. Use `x[["name"]]` or `x[, "name"]`.',
    ),
    (
        "object of type '(closure|builtin|special)' is not subsettable|cannot coerce (type|class) .*(closure|function)",
        "That name is still one of R's own functions, as `data`, `df` and `t` are until you assign to them. Check "
        "its spelling, and call a function with round brackets.",
    ),
    (
        "non-numeric argument to|argument is not numeric|must be numeric|invalid 'type' \\((list|character)\\)"
        "|'list' object cannot be coerced",
        "One of these is text, a list or a table, where numbers are needed. `data[[name]]` gives a column's "
        "numbers; `data[name]` is a table, and `name` is only text.",
    ),
    (
        "missing value where TRUE/FALSE needed|argument is not interpretable as logical",
        "The condition is `NA`. Print its parts, and test for a gap with `is.na(x)`.",
    ),
    (
        "argument (is )?of length (zero|0)|invalid 'length' argument|invalid 'size' argument",
        "Something here is empty. `nrow()` of a vector is `NULL`, and so is a misspelt name after `$`.",
    ),
    (
        r"condition has length > 1|length(\(x\))? = [0-9]+.* in coercion to 'logical",
        "`if`, `&&` and `||` take a single `TRUE` or `FALSE`. For whole vectors use `ifelse()`, `&` and `|`.",
    ),
    (
        'argument ".*" is missing, with no default',
        "Give that argument in the call, or take it out of the function.",
    ),
    (
        "multi-argument returns",
        "A function returns one thing. Put several in a list, by name: `list(a = ..., b = ...)`.",
    ),
    (
        "unused arguments?",
        "The function has no such argument. Check the spelling, and where its brackets close.",
    ),
    (
        "attempt to apply non-function",
        "A round bracket after a value calls it. Multiply with `*`, and pick elements with `[ ]`.",
    ),
    (
        r"0 \(non-NA\) cases",
        "No complete row is left to fit. Check the condition that picks the rows, and look for a column of `NA`.",
    ),
    (
        "NA/NaN/Inf in|NaNs produced",
        "A value is missing or infinite, as after the `log` or `sqrt` of a negative number. Print its `range()`.",
    ),
    (
        "cannot take a sample larger",
        "`sample(x, size)` needs at least `size` things in `x`. To shuffle fold labels, write "
        "`sample(rep_len(1:k, n))`.",
    ),
    ("only 0's may be mixed with negative", "The minus sign needs brackets round a range: `x[-(1:n)]`."),
    (
        "invalid argument to unary operator",
        "A minus sign drops by number only. To leave out a name, use `setdiff(names(data), outcome)`.",
    ),
    (
        "invalid subscript type '(list|language|symbol)'",
        "An index must be numbers, names or `TRUE` and `FALSE`. Take one item out of a list with `[[ ]]`, and "
        "loop over `names(formulas)` where you need names.",
    ),
    (
        "character vector of length > 1",
        'A formula is one piece of text. Join several names with `paste(names, collapse = " + ")`.',
    ),
    (
        "invalid (model )?formula|invalid term in model|cannot coerce class .*formula|<text>:|does not have a formula",
        "That is not one formula. Take one out of a list with `formulas[[name]]`, and add a term with "
        '`update(formula, paste(". ~ . +", term))`.',
    ),
    (
        "must be a data.frame|invalid 'envir' argument|numeric 'envir' arg",
        "`data` and `newdata` must be data frames. To keep one column a table, add `drop = FALSE`.",
    ),
    (
        "no applicable method for '(predict|anova|logLik)'",
        "Its first argument must be the fit itself, as `lm()` returns it.",
    ),
    (
        "numerical expression has [0-9]+ elements",
        "`:` needs one number on each side. Use `seq_along(x)` or `unique(x)`.",
    ),
    (
        "singular|rank-deficient fit|aliased coefficients",
        "The fit has too few rows, or a column that repeats others.",
    ),
    ("response appeared on the right-hand side", "Leave the outcome out of the predictors."),
    ("supplied seed is not a valid integer", "`seed` can be large. Give it to `set.seed` as it is."),
    (
        "NAs introduced by coercion",
        "Text is used as a number. A name is not its column: write `data[[name]]`.",
    ),
    (
        "cannot open (file|the connection)",
        "The function is given its data as an argument, and need not read a file.",
    ),
]


DOLLAR = re.compile(r"(?m)^[^#\n]*?\b(data|train|test)\$(outcome|exposure|predictor|term|time|group)\b")


def hint_for(failure: Failure, code: str) -> str:
    said = f"{failure.kind}: {failure.message}"
    line = re.sub(r"\s#.*", "", failure.places[-1].code) if failure.places else ""
    if line.startswith("source(") and "cannot open" in said:
        return "Check that file's name, keep it in the same folder as this one, and hand both in."
    rules = [*PYTHON_HABITS, *LINE_HINTS, *_dollar_hint(code), *((error, "", hint) for error, hint in HINTS)]
    return next(
        (hint for error, cause, hint in rules if re.search(error, said) and re.search(cause, line)), ""
    )


def _dollar_hint(code: str) -> list[tuple[str, str, str]]:
    """`data$outcome` is NULL without a word, so the error comes lines later and can be almost any."""
    found = DOLLAR.search(code)
    if not found or re.search(rf"\${found[2]} *(<-|=[^=])|[(,] *{found[2]} *=[^=]", code):
        return []
    hint = (
        f"`{found[1]}${found[2]}` is empty, since `$` does not look inside a variable. When a column's name is in "
        f"one, write `{found[1]}[[{found[2]}]]`."
    )
    return [("^Error: (?!object '.*' not found|could not find)", "", hint)]
