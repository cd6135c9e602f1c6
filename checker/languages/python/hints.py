"""What to try, for the errors and warnings that beginners often meet."""

import re
import sys

from checker.languages.documents import Source
from checker.outcomes import Failure
from checker.report import code

# A pattern in "Kind: message", one in the line that failed, and the hint. These are tried first.
LINE_HINTS = [
    ("^(NameError|UnboundLocalError|SyntaxError)", r"(?<!\w)___(?!\w)", "Fill in each `___`."),
    ("^NameError", r"^\w+\s*<-", "`<-` is R. Python assigns with `=`."),
    ("^SyntaxError", r"^[^#]*\w\$[A-Za-z]", '`data$x` is R. Python writes `data["x"]`.'),
    ("^SyntaxError", r"^[^#]*%%", "`%%` is R. Python writes a remainder as `a % b`."),
    ("^SyntaxError", r"(ols|logit)\(\w+\s*~", 'In Python a formula is text, in quotes: `"y ~ x"`.'),
    (
        "^SyntaxError",
        r"^[^#]*(\bin +|\w\(|= *)\d+:\w",
        "`1:k` is R. Python has `range(1, k + 1)`, and `np.arange(n) % k` repeats `k` labels over `n` rows.",
    ),
    (
        "^TypeError.*unexpected keyword argument '(newdata|data)'",
        r"\.predict\(",
        "`newdata =` is R. Python's `predict` takes the rows with no name: `fit.predict(test)`.",
    ),
    (
        "^(TypeError: unhashable|InvalidIndexError|KeyError: \\()",
        r"(?<!loc)\[(?:[^][(),]|\[[^]]*\]|\((?:[^()]|\([^()]*\))*\))+, *[^] ]",
        "`table[rows, column]` is R. A DataFrame needs `.loc` for that: `table.loc[rows, column]`.",
    ),
    (
        r"^KeyError: '( \w+ ?|\w+ )'",
        "",
        "That name has a space at one end, as the parts of a split formula do. `.strip()` takes it off.",
    ),
    (
        "^NameError: name '(TRUE|FALSE|NULL|NA)'",
        "",
        "That is R. Python has `True`, `False`, `None` and `np.nan`.",
    ),
    (
        "^NameError: name '(nrow|length|c|lm|rep|sqrt|mean|log|unique)'",
        r"(?<![\w.])(nrow|length|c|lm|rep|sqrt|mean|log|unique)\(",
        "Python has no function of that name built in. It has `len(data)`, lists such as `[1, 2]`, `smf.ols`, "
        "and NumPy's `np.sqrt`, `np.mean`, `np.log`, `np.unique` and `np.tile`.",
    ),
    (
        r"^(InvalidIndexError|KeyError: .None of \[\w*Index\(\[ *\d.*\[columns\])",
        r"\w\[",
        "Pick rows by position with `data.iloc[positions]`, or by a condition with `data[fold == j]`, with no comma.",
    ),
    (
        "^NameError: name 'load_case'",
        "",
        "Keep `load_case` in the scratch space. The function is given its data as arguments.",
    ),
    (
        r"^(KeyError: '|PatsyError.*name '(?!np')\w+' is not defined)",
        "",
        "Check that name's spelling. Each case has its own table and column names, so take them from the "
        "function's arguments, and not from a file or from the first case.",
    ),
]
# A pattern in "Kind: message", one that must be in the student's code, and the hint. The first that fits wins.
HINTS = [
    (
        "^(ChainedAssignmentError|SettingWithCopyWarning|FutureWarning: ChainedAssignmentError)",
        "",
        'An assignment in two steps, such as `table["a"][rows] = values`, changes a copy and not the table. '
        'Do it in one: `table.loc[rows, "a"] = values`.',
    ),
    (
        "^ValueError.*read-only",
        "",
        "pandas hands out `.values` and `.to_numpy()` as read-only views. Add `.copy()` before you change or "
        "shuffle one.",
    ),
    (
        r"(?s)Invalid value.*for dtype 'int|incompatible dtype",
        "",
        "A column that starts as whole numbers cannot take decimals. Start it as `0.0` or `np.nan`, not `0`.",
    ),
    (
        r"numpy\.ndarray|^IndexError|^PatsyError|^TypeError: cannot concatenate",
        "array_split",
        "If `np.array_split` is given a DataFrame or Series, it returns plain arrays. Split the row positions "
        "instead, and pick the rows with `data.iloc[positions]`.",
    ),
    (
        r"^KeyError: (np\.int64\()?-?\d+\)?$",
        "",
        '`series[1]` looks for the label 1, not for a position. Use the name, as in `fit.params["x"]`, or '
        "`.iloc[1]`.",
    ),
    (
        "^AttributeError: 'DataFrame' object has no attribute 'append'",
        "",
        "pandas no longer has `append`. Collect the pieces in a list, and join them with `pd.concat(pieces)`.",
    ),
    (
        "^AttributeError: '(OLS|Logit|GLM)' object has no",
        "",
        "`smf.ols(formula, train)` only describes a model. Put `.fit()` after it to get the fit.",
    ),
    (
        "^AttributeError: 'DataFrame' object has no attribute",
        "",
        "If that is meant as a column: each case has its own column names, so take them from the function's "
        "arguments. Where a variable holds the name, write `data[outcome]`, and not `data.outcome`.",
    ),
    (
        "^TypeError: (slice indices must be|'[\\w.]*float\\w*' object cannot be interpreted as an integer"
        "|can't multiply sequence by non-int of type '[\\w.]*float"
        "|cannot do positional indexing.*float|expected a sequence of integers)",
        "",
        "A count or a position must be a whole number, and `/` or a fraction gives a decimal. Use `round(...)`, "
        "or divide with `//`.",
    ),
    (r"xor|operand type\(s\) for \^", r"\^", "Python writes a power as `x**2`. `^` means something else."),
    (
        "NameError: name '(np|pd|smf|sm)'",
        "",
        "Import it at the top of the file: `import numpy as np`, `import pandas as pd`, "
        "`import statsmodels.formula.api as smf` or `import statsmodels.api as sm`.",
    ),
    (
        "^NameError",
        "",
        "Check the spelling. The function can rely on its arguments and on imports at the top of the file, but "
        "not on what your scratch work defines.",
    ),
    (
        r"^\w+Warning",
        r"(filterwarnings|simplefilter)\(.error",
        "This is only a warning, but your code turns warnings into errors. Remove the filter that does so.",
    ),
    (
        r"(?i)^ModuleNotFoundError: No module named 'ex(ercise)?_?\d+'",
        "",
        "Your own Python file of that name must be in the same folder as this one. Hand both in.",
    ),
    ("^ModuleNotFoundError", "", "Check the module's spelling, or install it with `python -m pip install`."),
    ("^FileNotFoundError", "", "The function is given its data as an argument, and need not read a file."),
    (
        "^SyntaxError: invalid character '[\u2018\u2019\u201c\u201d]",
        "",
        "That is a curly quote, as word processors and slides make them. Type it again as a plain `\"` or `'`.",
    ),
    (
        "^SyntaxError: invalid (non-printable )?character",
        "",
        "That character, which may be invisible, usually comes from pasting. Delete the line and type it again.",
    ),
    (
        "^SyntaxError: 'return' outside function",
        "",
        "Indent that line, so that it belongs to the function above it.",
    ),
    (
        "^(Tab|Indentation)Error",
        r"(?s)\A(?=.*\n *\t)(?=.*\n\t* )",
        "Your lines are indented with both tabs and spaces, which look alike. Use four spaces for each level.",
    ),
    (
        "^IndentationError",
        "",
        "`def` begins at the left edge, the lines after a `:` go four spaces further in, and the lines of one "
        "block must line up exactly.",
    ),
    (
        "^SyntaxError",
        "",
        "Look on that line and the one above it for a missing `:`, bracket, comma or quote.",
    ),
]


def hint_for(failure: Failure, source: Source) -> str:
    said = f"{failure.kind}: {failure.message}"
    line = failure.places[-1].code if failure.places else ""
    hints = (
        hint
        for table, text in ((LINE_HINTS, line), (HINTS, source.text))
        for error, cause, hint in table
        if re.search(error, said) and re.search(cause, text)
    )
    return _name_clash(said, source) or _name_for_formula(said, line, source) or next(hints, "")


def _name_for_formula(said: str, line: str, source: Source) -> str:
    """A loop over the dict of formulas gives names, and a name is then read as a formula."""
    for name in re.findall(r"\bfor (\w+) in (?:list\()?formulas\b(?!\.(?:values|items)|\[)", source.text):
        if said.startswith("PatsyError") and re.search(rf"[(=] *{name} *,", line):
            return (
                f"A loop over a dict gives its keys, so {code(name)} is a model's name and not its formula. "
                "`for name, formula in formulas.items():` gives both."
            )
    return ""


def _name_clash(said: str, source: Source) -> str:
    """Is the student after a file of their own, whose name Python has taken?"""
    found = re.search(r"(?:cannot import name '\w+' from|^AttributeError: module) '(\w{1,60})'", said)
    if found and (source.path.parent / f"{found[1]}.py").is_file() and found[1] in sys.stdlib_module_names:
        return (
            f"Python has a module called {code(found[1])} too, and that is the one imported. Give your "
            f"{code(found[1] + '.py')} another name, such as {code('my_' + found[1] + '.py')}."
        )
    return ""
