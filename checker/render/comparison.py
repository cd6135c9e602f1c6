"""The record of a model comparison, in the terminal and as a page. Both show the same words and tables."""

import math
from functools import partial
from typing import TYPE_CHECKING, Any

from checker.render.grids import Grid, aligned, figure, print_grid
from checker.render.plain import printable
from checker.render.terminal import make_console
from checker.report import counted

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

Record = dict[str, Any]

SCORES = {
    "linear": {
        "train_r2": "training R²",
        "train_rmse": "training RMSE",
        "cv_rmse": "held-out RMSE",
        "gap": "optimism gap",
        "cv_mse": "held-out MSE",
    },
    "logistic": {
        "train_brier": "training Brier",
        "cv_brier": "held-out Brier",
        "train_log_loss": "training log loss",
        "cv_log_loss": "held-out log loss",
    },
}
ABOUT_GVIF = (
    "A generalised VIF multiplies up over a term's df columns. GVIF^(1/(2 df)) is comparable across terms: it is "
    "how many times wider the term's intervals are, like the square root of a plain VIF."
)
VIFS_NAMED = 3
MOST_POINTS = 1_000


def print_comparison(record: Record) -> None:
    console = make_console()
    for line in setting(record):
        console.print(printable(line))
    for name, model in record["models"].items():
        console.print(printable(f"  {name}: {model['formula']}"), style="dim")
    print_grid(scores(record))
    for number, line in enumerate(findings(record)):
        console.print(printable(line), style=None if number else "bold")
    for suspicion in record["suspicions"]:
        console.print(printable(f"\n{suspicion['message']}"), style="bold")
    console.print(printable(f"\nThe rows that {record['best']} predicts worst:"))
    print_grid(worst_rows(record["models"][record["best"]]))
    for line in largest_vifs(record) + cautions(record):
        console.print(printable(line))


def comparison_page(record: Record, predictions: "dict[str, pd.DataFrame]") -> str:
    from checker.render.figures import plot_svg
    from checker.render.html import render_page

    points = {name: thinned(rows) for name, rows in predictions.items()}
    values = [
        v for rows in points.values() for v in (*rows["observed"], *rows["predicted"]) if math.isfinite(v)
    ]
    draw = partial(draw_predictions, record=record, span=(min(values), max(values)))
    return render_page(
        "comparison.html",
        record=record,
        setting=setting(record),
        findings=findings(record),
        cautions=cautions(record),
        scores=scores(record),
        plots={name: plot_svg(partial(draw, rows=rows)) for name, rows in points.items()},
        is_thinned=len(predictions[record["best"]]) > MOST_POINTS,
        worst={name: worst_rows(model) for name, model in record["models"].items()},
        vifs={name: vif_grid(model) for name, model in record["models"].items()},
        about_gvif=ABOUT_GVIF,
    )


def setting(record: Record) -> list[str]:
    method = "Logistic regression" if record["family"] == "logistic" else "Least squares"
    lines = [
        f"{method} for {record['response']}, on {record['rows']:,} rows of {record['file']}.",
        f"Split: {record['rule']}.",
        f"Loss: {record['loss']}, pooled over the held-out rows.",
    ]
    if dropped := record["rows_dropped"]:
        gaps = ", ".join(f"{column} ({count:,})" for column, count in record["missing"].items())
        lines.append(f"Dropped {counted(dropped, 'row')} from every model, for missing values in {gaps}.")
    return lines


def findings(record: Record) -> list[str]:
    best, loss, models = record["best"], record["loss"], record["models"]
    if len(models) == 1:
        return [f"The held-out {loss} is {figure(models[best]['cv_mse'])}."]
    lines = [f"{best} has the lowest held-out {loss}."]
    for name, model in models.items():
        if (against := model["against_best"]) and against["standard_error"] == against["mse"] == 0:
            lines.append(f"{name} makes the same predictions.")
        elif against:
            lines.append(f"{size_of_gap(name, against)} {reason_for_gap(name, record)}")
    if nested := record["nested"]:
        choices = ", ".join(f"{name} in {count:,}" for name, count in nested["chosen"].items())
        lines.append(
            f"Choosing the model anew without each fold gives a {loss} of {figure(nested['cv_mse'])}, "
            f"which is free of the winner's optimism. Folds that chose each: {choices}."
        )
    return lines


def size_of_gap(name: str, against: Record) -> str:
    verdict = (
        "That is more than noise."
        if against["beyond_noise"]
        else "That is within the noise, so it may be chance."
    )
    if (share := against["share_of_one_row"]) > 0.5 and against["out_of"] > 2:
        verdict += f" One row makes {'all' if share >= 1 else 'most'} of the gap."
    return (
        f"{name} is higher by {figure(against['mse'])} (standard error {figure(against['standard_error'])}), "
        f"and worse in {against['worse_in']:,} of {against['out_of']:,} {against['units']}. {verdict}"
    )


def reason_for_gap(name: str, record: Record) -> str:
    """A model loses either because it fits worse, or because less of its fit carries over to new rows."""
    best = record["best"]
    own, winner = record["models"][name], record["models"][best]
    for found in record["suspicions"]:
        if found["kind"] == "leak" and best in found["models"] and name not in found["models"]:
            return f"But the winner uses {' and '.join(found['columns'])}, so it may have won by a leak."
    errors = f"{figure(own['train_mse'])} against {figure(winner['train_mse'])}"
    if math.isclose(own["train_mse"], winner["train_mse"], rel_tol=1e-9):
        return "The two fit the training rows alike, and differ only in what each fold learns."
    if own["train_mse"] > winner["train_mse"]:
        seems = "captures" if own["against_best"]["beyond_noise"] else "may capture"
        return f"It also fits the training rows worse ({errors}): {best} {seems} a pattern that it misses."
    if own["coefficients"] <= winner["coefficients"]:
        return f"It fits the training rows better ({errors}), but less of that fit carries over to new rows."
    return (
        f"It fits the training rows better ({errors}), with {own['coefficients']:,} coefficients against "
        f"{winner['coefficients']:,}, but here the extra ones cost more on new rows than they bring."
    )


def cautions(record: Record) -> list[str]:
    lines = list(record["notes"])
    for name, model in record["models"].items():
        lines += [f"{name}: {note}" for note in model["notes"]]
    return lines


def largest_vifs(record: Record) -> list[str]:
    lines, has_generalised = [], False
    for name, model in record["models"].items():
        if len(model["vif"]) > 1:
            terms = sorted(model["vif"], key=lambda term: -model["vif_adjusted"][term])[:VIFS_NAMED]
            heading = "Largest VIFs" if len(model["vif"]) > VIFS_NAMED else "VIFs"
            named = ", ".join(f"{term} {labelled_vif(term, model)}" for term in terms)
            lines.append(f"{heading} in {name}: {named}.")
            has_generalised |= any(model["term_columns"][term] > 1 for term in terms)
    return [*lines, ABOUT_GVIF] if has_generalised else lines


def labelled_vif(term: str, model: Record) -> str:
    vif, columns = figure(model["vif"][term]), model["term_columns"][term]
    if columns == 1:
        return vif
    return f"{vif} (generalised VIF, df {columns:,}; GVIF^(1/(2 df)) {figure(model['vif_adjusted'][term])})"


def vif_grid(model: Record) -> Grid:
    rows = [
        [term, figure(vif), f"{model['term_columns'][term]:,}", figure(model["vif_adjusted"][term])]
        for term, vif in model["vif"].items()
    ]
    if max(model["term_columns"].values(), default=1) == 1:
        return Grid(["term", "VIF"], [row[:2] for row in rows])
    return Grid(["term", "generalised VIF", "df", "GVIF^(1/(2 df))"], rows)


def scores(record: Record) -> Grid:
    shown = SCORES[record["family"]]
    models = record["models"].values()
    columns = [aligned([model[score] for model in models]) for score in shown]
    columns += [[f"{model[criterion]:,.1f}" for model in models] for criterion in ("aic", "bic")]
    return Grid(
        ["model", *shown.values(), "AIC", "BIC"], [*map(list, zip(record["models"], *columns, strict=True))]
    )


def worst_rows(model: Record) -> Grid:
    rows, names = model["worst_rows"], ["observed", "predicted", "error"]
    cells = iter(aligned([row[name] for row in rows for name in names]))
    return Grid(["row", *names], [[row["row"], *(next(cells) for _ in names)] for row in rows])


def thinned(rows: "pd.DataFrame") -> "pd.DataFrame":
    """Evenly spaced rows and the worst ones, so that a page of a million rows stays small."""
    rows = rows.reset_index(drop=True)
    spaced = rows.index[:: math.ceil(len(rows) / MOST_POINTS)]
    return rows.loc[spaced.union(rows["error"].abs().nlargest(20).index)]


def draw_predictions(axes: "Axes", rows: "pd.DataFrame", record: Record, span: tuple[float, float]) -> None:
    axes.plot(span, span, "--", color="C3", linewidth=1)
    axes.plot(rows["observed"], rows["predicted"], "o", markersize=3.5, alpha=0.55, markeredgewidth=0)
    predicted = "probability" if record["family"] == "logistic" else "prediction"
    axes.set(xlabel=printable(f"observed {record['response']}"), ylabel=f"held-out {predicted}")
