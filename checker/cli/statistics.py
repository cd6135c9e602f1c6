"""`check simulate`, `check validate` and `check study`: the statistics, with no students involved."""

import json
from collections.abc import Callable, Mapping
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from checker.cli.options import FILE, FOLDER, json_option
from checker.errors import InputError
from checker.storage import write_atomically
from simulations.errors import StatisticsError, unknown

if TYPE_CHECKING:
    from simulations.validation import Scheme

Entry = TypeVar("Entry")


def with_input_errors(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def translated(**options: Any) -> None:
        try:
            command(**options)
        except StatisticsError as error:
            from checker.render.plain import printable

            raise InputError(printable(str(error))) from None

    return translated


@click.command()
@click.argument("name", required=False)
@click.option("--seed", type=int, help="As in R's set.seed.  [default: the dataset's own]")
@click.option("--n", type=int, help="Number of rows.")
@click.option("--set", "settings", metavar="KEY=VALUE", multiple=True, help="Change a parameter.")
@click.option("--out", type=FILE, help="Write to this .csv file.  [default: standard output]")
@click.option("--describe", is_flag=True, help="Show the columns, parameters and true model instead.")
@with_input_errors
def simulate(
    name: str | None,
    seed: int | None,
    n: int | None,
    settings: tuple[str, ...],
    out: Path | None,
    describe: bool,
) -> None:
    """Draw a seeded dataset, as CSV. With no NAME, list the datasets."""
    from simulations.datasets import DATASETS

    if name is None:
        echo_sections({"Datasets": {name: dataset.summary for name, dataset in DATASETS.items()}})
        return
    dataset = look_up("dataset", name, DATASETS)
    require_suffix(out, ".csv")
    parameters = dict(map(parameter_from, settings)) | ({} if n is None else {"n": n})
    if describe:
        echo_sections(dataset.description(**parameters))
        return
    text = dataset(seed, **parameters).to_csv(index=False, lineterminator="\n")
    if out:
        save(out, text)
    else:
        click.echo(text, nl=False)


@click.command()
@click.argument("file", type=FILE)
@click.option(
    "-m",
    "--model",
    "models",
    metavar="NAME=FORMULA",
    multiple=True,
    required=True,
    help='A model, in quotes: -m "curve=y ~ x + I(x^2)". Repeat it to compare several.',
)
@click.option("--folds", metavar="K|loo", help="Number of folds, or loo to leave one out.  [default: 10]")
@click.option("--fold-column", metavar="COLUMN", help="Take the folds from this column.")
@click.option("--group", metavar="COLUMN", help="Keep the rows of each subject in one fold.")
@click.option("--time", metavar="COLUMN", help="Predict each period from the earlier ones.")
@click.option("--warmup", type=int, help="With --time: periods that are only trained on.  [default: half]")
@click.option("--holdout", type=float, metavar="SHARE", help="One random split, with this share held out.")
@click.option("--repeats", type=int, help="Deal random folds this many times.  [default: 1]")
@click.option("--seed", type=int, help="For random folds, as in R's set.seed.  [default: 33003]")
@click.option(
    "--family", type=click.Choice(["linear", "logistic"]), help="[default: logistic for a 0/1 response]"
)
@click.option("--nested", is_flag=True, help="Also estimate the error of picking the best model.")
@click.option("--out", type=FILE, help="Also write a page with plots to this .html file.")
@json_option
@with_input_errors
def validate(
    file: Path,
    models: tuple[str, ...],
    family: str | None,
    nested: bool,
    out: Path | None,
    as_json: bool,
    **splitting: Any,
) -> None:
    """Compare models on held-out rows of a CSV, TSV or xlsx file."""
    import pandas as pd

    from checker.render import comparison as render
    from checker.tables import read_frame
    from simulations.validation.comparing import columns_used, compare

    require_suffix(out, ".html")
    formulas, scheme = formulas_from(models), scheme_from(splitting)
    data = read_frame(file, partial(columns_used, formulas=formulas, scheme=scheme), splitting["time"])
    notes = data.attrs["notes"]
    if data.index.equals(pd.RangeIndex(len(data))):
        data.index += 1  # People count rows from 1.
    comparison = compare(data, formulas, scheme, family=family, nested=nested)
    record = comparison.record() | {"file": file.name, "notes": notes + comparison.notes}
    if out:
        save(out, render.comparison_page(record, {name: comparison.predictions(name) for name in formulas}))
    (echo_json if as_json else render.print_comparison)(record)


@click.command()
@click.argument("name", required=False)
@click.option("--replications", "-r", default=1_000, show_default=True, help="Number of simulated samples.")
@click.option("--seed", default=33003, show_default=True, help="The seed from which theirs are drawn.")
@click.option(
    "--set", "settings", metavar="KEY=VALUE", multiple=True, help="Change the world that is sampled."
)
@click.option("--describe", is_flag=True, help="Show what can be set instead.")
@click.option("--workers", type=click.IntRange(min=1), help="Number of processes.  [default: all cores]")
@click.option(
    "--out",
    type=FOLDER,
    default="studies",
    show_default=True,
    help="Folder for NAME.csv, the long table, and NAME.html.",
)
@json_option
@with_input_errors
def study(
    name: str | None,
    replications: int,
    seed: int,
    settings: tuple[str, ...],
    describe: bool,
    workers: int | None,
    out: Path,
    as_json: bool,
) -> None:
    """Repeat one lesson over many simulated samples. With no NAME, list the studies."""
    from checker.render import study as render
    from checker.render.summaries import progress_bar
    from simulations.studies import STUDIES, run

    if name is None:
        echo_sections({"Studies": {name: lesson.question for name, lesson in STUDIES.items()}})
        return
    lesson = look_up("study", name, STUDIES).in_world(**dict(map(parameter_from, settings)))
    if describe:
        about = {f"{key}={value}": str(lesson.parameters[key]) for key, value in lesson.world.items()}
        echo_sections({"Parameters": about})
        return
    with progress_bar(lesson.name) as show_progress:
        findings = run(lesson, replications, seed, workers, lambda done: show_progress(done, replications))
    record = findings.record()
    save(out / f"{lesson.name}.csv", findings.table.to_csv(index=False, lineterminator="\n"))
    save(out / f"{lesson.name}.html", render.study_page(record))
    (echo_json if as_json else render.print_study)(record)


def scheme_from(options: dict[str, Any]) -> "Scheme":
    """The one splitting rule that the options ask for. Options that contradict it are refused."""
    from simulations.validation import Forward, GivenFolds, Grouped, Holdout, KFold, LeaveOneOut

    given = {name: value for name, value in options.items() if value is not None}
    if given.get("folds", "").casefold() == "loo":
        given["folds loo"] = given.pop("folds")
    elif not given.get("folds", "0").isdecimal():
        raise InputError(f"--folds takes a whole number or loo, not {given['folds']!r}.")
    # The options that choose a rule, with what they make and what else they take.
    rules: dict[tuple[str, ...], tuple[Callable[..., Scheme], list[str]]] = {
        ("fold_column",): (GivenFolds, []),
        ("group", "folds loo"): (lambda column, _: GivenFolds(column), []),
        ("group",): (Grouped, ["folds", "seed", "repeats"]),
        ("time",): (Forward, ["folds", "warmup"]),
        ("holdout",): (Holdout, ["seed"]),
        ("folds loo",): (lambda _: LeaveOneOut(), []),
        (): (KFold, ["folds", "seed", "repeats"]),
    }
    choosers = next(names for names in rules if given.keys() >= set(names))
    make, takes = rules[choosers]
    if extra := [name for name in given if name not in (*choosers, *takes, "seed")]:
        rule = " ".join(f"--{name}" for name in choosers) or "random folds"
        raise InputError(f"--{extra[0]} does not go with {rule}.".replace("_", "-"))
    settings = {"k" if name == "folds" else name: int(given[name]) for name in takes if name in given}
    return make(*(given[name] for name in choosers), **settings)


def formulas_from(models: tuple[str, ...]) -> dict[str, str]:
    """A formula with no name is called after its place: model 1, model 2."""
    formulas: dict[str, str] = {}
    for place, model in enumerate(models, start=1):
        name, equals, formula = (part.strip() for part in model.partition("="))
        if not equals or "~" in name or "(" in name.rpartition(")")[2]:
            name, formula = "", model.strip()
        name = name or f"model {place}"
        if name in formulas:
            raise InputError(f"Two models are named {name!r}. Rename one.")
        formulas[name] = formula
    return formulas


def parameter_from(setting: str) -> tuple[str, float]:
    key, _, value = (part.strip() for part in setting.partition("="))
    if key == "seed":
        raise InputError("Give the seed with --seed.")
    try:
        return key, float(value)
    except ValueError:
        raise InputError(f"--set takes a name and a number, as in noise_sd=2.5, not {setting!r}.") from None


def look_up(kind: str, name: str, entries: Mapping[str, Entry]) -> Entry:
    if name.casefold() not in entries:
        raise unknown(kind, name, entries)
    return entries[name.casefold()]


def require_suffix(out: Path | None, suffix: str) -> None:
    """This also keeps a page from replacing the data that it was made from."""
    if out and out.suffix.lower() != suffix:
        raise InputError(f"--out must name a {suffix} file, which {str(out)!r} is not.")


def save(path: Path, text: str) -> None:
    write_atomically(path, text)
    click.echo(f"Wrote {path}", err=True)


def echo_sections(sections: Mapping[str, Mapping[str, str]]) -> None:
    formatter = click.HelpFormatter()
    for heading, entries in sections.items():
        with formatter.section(heading):
            formatter.write_dl(list(entries.items()))
    click.echo(formatter.getvalue(), nl=False)


def echo_json(record: dict[str, Any]) -> None:
    # JSON has no infinity or NaN, so they become null.
    click.echo(json.dumps(json.loads(json.dumps(record), parse_constant=lambda _: None), indent=2))


COMMANDS: list[click.Command] = [simulate, validate, study]
