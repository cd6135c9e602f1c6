"""What is easily mixed up in Python, NumPy, pandas, statsmodels and scikit-learn."""

from checker.languages.syntax import Rewrite, Vocabulary

NUMERIC = "number numbers"

FAMILIES = [
    *("+ -", "* /", "/ //", "// %", "* **", "^ **", "+ *", "- /", "== !=", "< <= > >=", "& |", "and or"),
    *("and &", "or |", "= +=", "+= -=", "== <", "== <=", "!= <", "!= >"),
    *("mean sum median", "nanmean nansum nanmedian", "mean nanmean", "var std", "min max", "argmin argmax"),
    *(
        "idxmin idxmax",
        "argmin idxmin",
        "argmax idxmax",
        "min argmin",
        "max argmax",
        "min idxmin",
        "max idxmax",
    ),
    *(
        "nlargest nsmallest",
        "head tail",
        "floor ceil",
        "int round",
        "log log10 log2 log1p exp",
        "sqrt square",
        "abs square",
    ),
    *("loc iloc", "append extend", "keys values items", "any all", "sort argsort", "sort_values sort_index"),
    *(
        "tile repeat",
        "shuffle permutation",
        "zeros ones",
        "cov corr",
        "cov corrcoef",
        "isna notna",
        "size count",
    ),
    *("rsquared rsquared_adj", "aic bic", "params bse tvalues pvalues", "resid fittedvalues", "ssr ess"),
    *("df_resid df_model nobs", "ppf cdf isf", "logpdf pdf", "fit_transform transform", "coef_ intercept_"),
    *(
        "slope intercept",
        "stderr intercept_stderr",
        "ols logit",
        "mean most_frequent constant",
        "OLS Logit",
        "unique nunique",
        "index values",
    ),
    *("index columns", "pearsonr spearmanr", "minimum maximum", "mean_squared_error root_mean_squared_error"),
    *(
        "mean_absolute_error mean_squared_error r2_score",
        "brier_score_loss log_loss",
        "hstack vstack column_stack",
    ),
]

OPTIONS = {
    "sort_values": ["ascending=False"],
    "rank": ["ascending=False", 'method="dense"'],
    "sorted": ["reverse=True", "key={first}.get", "key=abs"],
    "sort": ["reverse=True"],
    **{name: ["key={first}.get"] for name in ("min", "max")},
    **{
        name: ["axis=0", "axis=1"]
        for name in ("mean", "nanmean", "sum", "argmin", "argmax", "concat", "norm")
    },
    **{name: ["ddof=0", "ddof=1"] for name in ("std", "var")},
    "corrcoef": ["rowvar=False"],
    "choice": ["replace=False"],
    "sample": ["random_state={count}", "replace=False"],
    "train_test_split": ["test_size={number}", "random_state={count}"],
    **{
        name: ["shuffle=True, random_state={count}", "random_state={count}"]
        for name in ("KFold", "GroupKFold")
    },
    **{name: ["seed={count}"] for name in ("default_rng", "RandomState")},
    **{name: ["index={table}.index"] for name in ("Series", "DataFrame")},
    **{
        name: ["dtype=float", "dtype=object"]
        for name in ("zeros_like", "empty_like", "full_like", "empty", "full")
    },
    "reset_index": ["drop=True"],
    "factorize": ["sort=True"],
    "KNeighborsRegressor": ["n_neighbors=1"],
    "LinearRegression": ["fit_intercept=False"],
    "LogisticRegression": ["C=1e9, tol=1e-8"],
    **{name: ["family=sm.families.Binomial()"] for name in ("glm", "GLM")},
    "cross_val_score": ['scoring="neg_mean_squared_error"', 'scoring="neg_root_mean_squared_error"'],
    "add_constant": ['has_constant="add"'],
}

REWRITES = [
    Rewrite("np.sqrt({it})", NUMERIC, 0.8, "squared-units"),
    Rewrite("{it} ** 0.5", "number", 0.3, "squared-units"),
    Rewrite("{it} ** 2", NUMERIC, 0.6, "not-squared"),
    Rewrite("abs({it})", NUMERIC, 0.6, "signed"),
    Rewrite("-{it}", NUMERIC, 0.4, "sign"),
    Rewrite("np.mean({it})", "numbers", 0.3, "not-combined"),
    Rewrite("np.sum({it})", "numbers", 0.2, "not-combined"),
    Rewrite("np.log({it})", NUMERIC, 0.15),
    Rewrite("1 / {it}", "number", 0.25),
    Rewrite("1 - {it}", NUMERIC, 0.25),
    Rewrite("2 * {it}", "number", 0.25, "factor"),
    Rewrite("{it} / 2", "number", 0.2, "factor"),
    Rewrite("{it} + 1", "count", 0.6, "off-by-one"),
    Rewrite("{it} - 1", "count", 0.6, "off-by-one"),
    Rewrite("{it} / len({table})", "number", 0.25, "not-averaged"),
    Rewrite("{it} / len({list})", "number", 0.4, "not-averaged"),
    Rewrite("{it} * {count}", "number", 0.1),
    Rewrite("{it} - {it}.mean()", "numbers", 0.15, pattern=r"[\w\[\]]+"),
    Rewrite("~{it}", "mask", 0.9, "rows"),
    Rewrite("{it}[{mask}]", "table numbers counts", 0.3, "rows", r"\w+"),
    Rewrite("{it}[~{mask}]", "table numbers counts", 0.4, "rows", r"\w+"),
    Rewrite("{it} & {mask}", "mask", 0.2, "rows"),
    Rewrite("{it} & ~{mask}", "mask", 0.15, "rows"),
    Rewrite("{it}[:{count}]", "counts texts", 0.15, "too-long"),
    Rewrite("{it}[::-1]", "counts texts", 0.3, "sorting"),
    Rewrite("np.sort({it})", "counts", 0.4, "sorting"),
    Rewrite("sorted({it})", "counts", 0.2, "sorting"),
    Rewrite("np.unique({it})", "counts texts", 0.3),
    Rewrite("np.ravel({it})", "column", 1, "shape"),
    Rewrite("np.asarray({it})", "numbers counts mask", 0.1, "labels"),
    Rewrite("{it}.astype(float)", "counts", 0.2, "whole-numbers"),
    Rewrite("{it}.copy()", "table numbers counts", 0.3, "shared", r"\w+"),
    Rewrite("sm.add_constant({it})", "table column", 0.4, "intercept"),
    Rewrite("{0}({1})", "", 3, "r-keyword", r"(.*\.predict)\((?:newdata|data|new_data) *= *(.*)\)"),
    Rewrite("{0} ** 2", "numbers", 0.5, "not-squared", r"(?:np\.)?abs(\(.*\))"),
    Rewrite("{0}.pow(2)", "numbers", 0.5, "not-squared", r"(.*)\.abs\(\)"),
    Rewrite("{0}[:{1}]", "", 0.6, "position", r"(.*)\[-?([a-z]\w*):?\]"),
    Rewrite("{0}[-{1}:]", "", 0.6, "position", r"(.*)\[:(\w+)\]"),
    Rewrite("np.full({0}, np.nan)", "", 0.5, "starting-value", r"np\.(?:zeros|ones|empty)\((.*)\)"),
    Rewrite('float("inf")', "", 0.2, "starting-value", r"\d+(?:\.0)?"),
    Rewrite("{record}[{it}]", "text", 0.5, "not-looked-up", r"\w+"),
    Rewrite("{table}[{it}]", "text", 0.2, "not-looked-up", r"\w+"),
    Rewrite("{it}.T", "table", 0.05, "shape"),
    Rewrite("{it}.reindex({table}.index)", "table numbers", 0.5, "row-order", r"pd\.concat\(.*\)"),
    Rewrite("{0}.reindex({table}.index)", "", 1, "row-order", r"(.*)\.sort_index\(\)"),
    Rewrite("{it}.drop({text})", "numbers", 0.3, "extra-column", r".*corr.*"),
    Rewrite("{it}.drop(columns={text})", "table", 0.1, "extra-column", r"\w+"),
    Rewrite("{0}[{1}]", "", 1.5, "shape", r"(.+)\[\[([^,]+)\]\]"),
    Rewrite("{0}[[{1}]]", "numbers", 0.1, "shape", r"(\w+)\[(\w+)\]"),
    Rewrite("{0}.iloc[{1}]", "", 0.2, "labels", r"([\w.]+)\[([^,]+)\]"),
    Rewrite("{0}.loc[{1}, {2}]", "", 1, "rows-and-column", r"(\w+)\[([^]]+), *([^]]+)\]"),
    Rewrite("{0}[{text}]", "", 0.8, "position", r"(.+?)(?:\.iloc)?\[-?\d\]"),
    Rewrite("{0}.loc[{text}]", "", 0.5, "position", r"(.+?)\.iloc\[-?\d\]"),
    Rewrite("{0}[{1}]", "", 1, "quoted-name", r"(\w+)\.(\w+)"),
    Rewrite("{it}.strip()", "text", 1, "spaces", r".*\.(?:split|partition)\(.*\]"),
    Rewrite("np.delete(np.arange(len({table})), {0})", "counts", 2, "negative-positions", r"-(\w+)"),
    Rewrite("np.delete(np.arange(len({table})), {0})", "counts", 2, "inverted-positions", r"~(\w+)"),
    Rewrite("{0}I({1}**2){2}", "", 2, "formula-power", r"(.*~.*?)(?<![(\w{])([\w{}]+) *(?:\*\*|\^) *2(.*)"),
    Rewrite("{0}{1}", "", 2, "intercept", r"(.*[\"'].*?) *(?:- *1|\+ *0)([\"'])"),
    Rewrite("{0}_proba({1})[:, 1]", "counts mask", 1, "labels-for-chances", r"(.*\.predict)\((.*)\)"),
    Rewrite("{0}.permutation({1})", "none", 3, "returns-nothing", r"(.*)\.shuffle\((.*)\)"),
    Rewrite("sorted({0})", "none", 3, "returns-nothing", r"(\w+)\.sort\(\)"),
    Rewrite("{0}.ssr / {0}.nobs", "", 1.5, "wrong-function", r"(.*)\.(?:mse_resid|scale)"),
    Rewrite("{0}.fit()", "other", 1.5, "not-fitted", r"(.*\b(?:ols|OLS|logit|glm)\(.*\))"),
    Rewrite("{it}()", "other", 0.5, "not-called", r".*\.\w+"),
    Rewrite("{0}", "", 0.3, "extra-step", r"(.*\.(?:values|params|resid|rsquared|shape|size|aic))\(\)"),
    Rewrite("len({0})", "count", 0.5, "wrong-function", r"(\w+)\.size"),
    Rewrite("len(set({counts}))", "count", 0.3, "fixed-number", r"\d+|.*(?:max|len)\(.*"),
    Rewrite("len({table})", "count", 0.25, "fixed-number", r"\d+"),
    Rewrite("len({list})", "count", 0.25, "fixed-number", r"\d+"),
    Rewrite("1 - {number}", "number", 0.3, "fixed-number", r"[\d.]+"),
]

LOOPS = [
    Rewrite("sorted(set({counts}))", "counts", 1, "loop-range"),
    Rewrite("{it}.values()", "record", 1.5, "loop-over-names"),
    Rewrite("{it}.items()", "record", 1.5, "loop-over-names"),
    Rewrite("enumerate({it})", "", 0.1, "loop-range"),
    Rewrite("range({it})", "count", 1.5, "loop-range"),
]

STATEMENTS = [
    Rewrite("{0}.loc[{2}, {1}] = {3}", "", 2, "chained", r"(\w+)\[([^]]+)\](?:\.loc)?\[(.+?)\] *= *(.*)"),
    Rewrite("{0}.loc[{1}, {2}] = {3}", "", 2, "chained", r"(\w+)(?:\.loc)?\[(.+?)\]\[([^]]+)\] *= *(.*)"),
    Rewrite("{0}.loc[{1}, {2}] = {3}", "", 2, "rows-and-column", r"(\w+)\[([^]]+), *([^]]+)\] *= *(.*)"),
    Rewrite("{0} = {1}", "", 2, "thrown-away", r"([\w\[\]\"'. ]+?) *== *(.*)"),
    Rewrite("{0} += {1}", "", 2, "overwritten", r"(\w+) *=\+ *(.*)"),
    Rewrite("{0}.append({1})", "", 0.3, "overwritten", r"(\w+) *= *\[?(.*?)\]?"),
    Rewrite("{0}.extend({1})", "", 0.2, "overwritten", r"(\w+) *= *(.*)"),
    Rewrite(
        "{0}", "", 2, "returns-nothing", r"\w+ *= *(.*\.(?:append|extend|sort|shuffle)\(.*|.*inplace=True.*)"
    ),
    Rewrite("return {0}", "", 0.5, "not-returned", r"print\((.*)\)"),
]

VOCABULARY = Vocabulary(
    assigns="=",
    families=FAMILIES,
    options=OPTIONS,
    rewrites=REWRITES,
    loops=LOOPS,
    statements=STATEMENTS,
    fits={"fit": (0, 1), "lstsq": (0, 1), "polyfit": (0, 1), "linregress": (0, 1)},
    predictions=["predict", "predict_proba", "get_prediction", "@", "dot", "polyval"],
    no_effect=["print", "display"],
)
