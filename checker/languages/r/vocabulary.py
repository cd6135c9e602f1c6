"""What is easily mixed up in R."""

from checker.languages.syntax import Rewrite, Vocabulary

NUMERIC = "number numbers"

FAMILIES = [
    *("+ -", "* /", "/ %/%", "%/% %%", "* ^", "+ *", "- /", "== !=", "< <= > >=", "& |", "&& &", "|| |"),
    *("== %in%", "== <", "== <=", "!= <", "!= >", "* %*%"),
    *("mean sum median", "var sd", "min max", "which.min which.max", "min which.min", "max which.max"),
    *("colMeans rowMeans", "colMeans colSums", "rowSums colSums", "head tail", "floor ceiling round"),
    *(
        "log log10 log2 log1p exp",
        "sigma r.squared",
        "order rank sort",
        "any all",
        "cov cor",
        "nrow ncol length",
    ),
    *("rbind cbind", "sapply lapply", "r.squared adj.r.squared", "AIC BIC extractAIC", "qt pt", "lm glm"),
    *(
        "resid residuals fitted",
        "residuals fitted.values",
        "slice_max slice_min",
        "pmin pmax",
        "seq_len seq_along",
    ),
    *("rownames colnames names", "setdiff intersect union", "paste paste0", "each times length.out"),
    "data newdata",
]

OPTIONS = {
    **{name: ["decreasing = TRUE"] for name in ("order", "sort")},
    **{
        name: ["na.rm = TRUE"] for name in ("mean", "colMeans", "sum", "sapply", "apply", "lapply", "map_dbl")
    },
    **{name: ['collapse = " + "'] for name in ("paste", "paste0")},
    "predict": ['type = "response"', "newdata = {table}"],
    "glm": ["family = binomial"],
    "rep": ["length.out = {count}"],
    "scale": ["scale = FALSE"],
    "dnorm": ["log = TRUE"],
}

REWRITES = [
    Rewrite("sqrt({it})", NUMERIC, 0.8, "squared-units"),
    Rewrite("{it}^2", NUMERIC, 0.6, "not-squared"),
    Rewrite("abs({it})", f"{NUMERIC} column", 0.6, "signed"),
    Rewrite("-{it}", NUMERIC, 0.4, "sign"),
    Rewrite("mean({it})", "numbers", 0.3, "not-combined"),
    Rewrite("sum({it})", "numbers", 0.2, "not-combined"),
    Rewrite("log({it})", NUMERIC, 0.15),
    Rewrite("1 / {it}", "number", 0.25),
    Rewrite("1 - {it}", NUMERIC, 0.25),
    Rewrite("2 * {it}", "number", 0.25, "factor"),
    Rewrite("{it} / 2", "number", 0.2, "factor"),
    Rewrite("{it} + 1", "count", 0.6, "off-by-one"),
    Rewrite("{it} - 1", "count", 0.6, "off-by-one"),
    Rewrite("{it} / nrow({table})", "number", 0.25, "not-averaged"),
    Rewrite("{it} / length({list})", "number", 0.4, "not-averaged"),
    Rewrite("{it} * {count}", "number", 0.1),
    Rewrite("{it} - mean({it})", "numbers", 0.15, "not-centred", r"[\w.$\[\]]+"),
    Rewrite("!{it}", "mask", 0.9, "rows"),
    Rewrite("-{it}", "counts", 0.4, "rows"),
    Rewrite("{it}[{mask}, ]", "table", 0.3, "rows", r"[\w.]+"),
    Rewrite("{it}[!{mask}, ]", "table", 0.4, "rows", r"[\w.]+"),
    Rewrite("{it}[{mask}]", "numbers counts", 0.3, "rows", r"[\w.$\[\]]+"),
    Rewrite("{it}[!{mask}]", "numbers counts", 0.2, "rows", r"[\w.$\[\]]+"),
    Rewrite("{it} & {mask}", "mask", 0.2, "rows"),
    Rewrite("{it} & !{mask}", "mask", 0.15, "rows"),
    Rewrite("{it}[1:{count}]", "counts texts", 0.15, "too-long"),
    Rewrite("rev({it})", "counts texts", 0.3, "sorting"),
    Rewrite("sort({it})", "counts", 0.5, "sorting"),
    Rewrite("unique({it})", "counts texts", 0.3),
    Rewrite("sample({it})", "counts", 0.1),
    Rewrite("names({it})", "count number", 0.3),
    Rewrite("t({it})", "table", 0.1, "shape"),
    Rewrite("cbind(1, {it})", "table column", 0.15, "intercept"),
    Rewrite('paste({it}, collapse = " + ")', "texts", 0.5, "collapse"),
    Rewrite("unsplit({0}, {counts})", "", 1, "row-order", r"unlist\(([\w.]+).*\)"),
    Rewrite("setdiff({it}, {text})", "texts", 0.3, "extra-column"),
    Rewrite("!{0}", "counts", 3, "minus-on-logical", r"-(.+)"),
    Rewrite("-{0}", "mask", 1, "inverted-positions", r"!([\w.]+)"),
    Rewrite("{0}[[{1}]]", "", 3, "quoted-name", r"(.+)\$([\w.]+)"),
    Rewrite("{0}[[{1}]]", "", 0.5, "single-bracket", r"([\w.]+)\[([^],[]+)\]"),
    Rewrite("{0}[{1}, ]", "", 0.4, "comma", r"([\w.]+)\[([^,]+)\]"),
    Rewrite("{0}[{1}, , drop = FALSE]", "", 0.1, "shape", r"([\w.]+)\[([^,]+), *\]"),
    Rewrite("{0}[{1}, {2}, drop = FALSE]", "numbers", 0.2, "shape", r"([\w.]+)\[([^,]*), *([^,]+)\]"),
    Rewrite("{0}[{text}]", "", 0.8, "position", r"(.+?)\[\[?\d\]\]?"),
    Rewrite("{0}[{text},{1}]", "", 0.8, "position", r"(.+)\[\d,(.*)\]"),
    Rewrite("{0}[1:{1}]", "", 0.6, "position", r"(.*)\[([a-z][\w.]*)\]"),
    Rewrite("rep(NA, {0})", "", 0.5, "starting-value", r"numeric\((.*)\)"),
    Rewrite("rep(NA,{0}", "", 1.5, "starting-value", r"rep\(0,(.*)"),
    Rewrite("{0}[-(1:{1})]", "", 1.5, "one-for-many", r"(.*)\[-([a-z][\w.]*)\]"),
    Rewrite("{it}[names({it}) != {text}]", "numbers", 0.3, "extra-column", r"[\w.]+|.*cor\(.*"),
    Rewrite("{numbers}[{it}]", "count counts", 0.15, "not-looked-up", r"[\w.]+"),
    Rewrite("{table}[{it}, {text}]", "count counts", 0.1, "not-looked-up", r"[\w.]+"),
    Rewrite("Inf", "", 0.2, "starting-value", r"\d+"),
    Rewrite("{record}[[{it}]]", "text count", 0.4, "not-looked-up", r"[\w.]+"),
    Rewrite("{table}[[{it}]]", "text", 0.2, "not-looked-up", r"[\w.]+"),
    Rewrite("I({it})", "", 2, "formula-power", r"[\w.]+\^2"),
    Rewrite("{0}I({1}^2){2}", "", 2, "formula-power", r"(\".*?)(?<![(\w])([\w.]+)\^2(.*)"),
    Rewrite("{0}{1}", "", 2, "intercept", r"(\".*?) *(?:- *1|\+ *0)(\")"),
    Rewrite("AIC({0})", "", 2, "wrong-function", r"extractAIC\((.*)\)\[2\]"),
    Rewrite("length(unique({counts}))", "count", 0.3, "fixed-number", r"\d+|.*(?:max|length)\(.*"),
    Rewrite("nrow({table})", "count", 0.25, "fixed-number", r"\d+"),
    Rewrite("length({list})", "count", 0.25, "fixed-number", r"\d+"),
    Rewrite("1 - {number}", "number", 0.3, "fixed-number", r"[\d.]+"),
]

LOOPS = [
    Rewrite("unique({counts})", "counts count", 1, "loop-range"),
    Rewrite("1:{it}", "count", 2, "loop-range"),
    Rewrite("names({it})", "list record", 1, "loop-range"),
    Rewrite("seq_along({it})", "list record counts texts", 0.3, "loop-range"),
]

STATEMENTS = [
    Rewrite("{0} <<- {1}", "", 0.5, "lost-assignment", r"(.+?) *(?<!<)(?:<-|(?<![=!<>])=(?!=)) *(.*)"),
    Rewrite("{0} <- {1}", "", 2, "thrown-away", r"(.+?) *(?:==|< +-) *(.*)"),
    Rewrite("{0} <- {0} + {1}", "", 0.4, "overwritten", r"([\w.$\[\]]+) *(?:<-|=) *(.*)"),
    Rewrite("{0} <- {0} + {1}", "", 2, "overwritten", r"(.+?) *= *\+ *(.*)"),
    Rewrite("{0} <- c({0}, {1})", "", 0.4, "overwritten", r"([\w.]+) *(?:<-|=) *(.*)"),
    Rewrite("{0} <- rbind({0}, {1})", "", 0.1, "overwritten", r"([\w.]+) *(?:<-|=) *(.*)"),
    Rewrite("{0}({1})", "", 1, "not-called", r"(\w+\.\w+) *(?:<-|=) *([\w.]+)"),
]

VOCABULARY = Vocabulary(
    assigns="<-",
    families=FAMILIES,
    options=OPTIONS,
    rewrites=REWRITES,
    loops=LOOPS,
    statements=STATEMENTS,
    fits={"lm.fit": (0, 1), ".lm.fit": (0, 1), "qr.solve": (0, 1), "lsfit": (0, 1)},
    predictions=["predict", "%*%"],
    no_effect=["print", "cat", "message"],
    imports={},
)
