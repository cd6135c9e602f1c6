"""A column that seems to say whose each row is, when the folds take no notice of it."""

import re
from typing import Any

import numpy as np
import pandas as pd

from simulations.formulas import Design
from simulations.formulas.learning import Floats
from simulations.validation.assessing import Contest
from simulations.validation.folds import Positions
from simulations.validation.results import Suspicion
from simulations.validation.schemes import Forward, Grouped, Scheme

SUBJECT = re.compile(
    r"(.* id|id|[psu]id|subj|subject|participant|patient|person|individual|respondent|student|pupil|child|"
    r"user|customer|animal|mouse|rat|chick|household|cluster)( (no|nr|num|number|code|name))?"
)
TIME = re.compile(
    r"\b(date|time|timestamp|period|year|yr|quarter|month|week|day|hour|wave|visit|age|fold)s?\b"
)
# An ordinary factor has few levels. With a name such as "subject", fewer will do.
FEWEST_SUBJECTS, FEWEST_NAMED = 10, 5
CHANCE = 1e-4
LEAST_CORRELATION = 0.2
ROWS_COMPARED = 5_000


def repeated_subjects(
    data: pd.DataFrame, designs: dict[str, Design], contest: Contest, scheme: Scheme
) -> list[Suspicion]:
    if isinstance(scheme, Grouped | Forward):
        return []
    responses = {column for design in designs.values() for column in design.formula.response.columns}
    candidates = {
        name: codes
        for name, column in data.items()
        if isinstance(name, str) and name not in responses and (codes := repeated_labels(column)) is not None
    }
    if not candidates:
        return []
    # What every model leaves unexplained. A model that has the column as a factor has already allowed for it.
    residuals = [design.y - contest.fit(design).fitted for design in designs.values()]
    weights = {name: evidence(name, codes, data, residuals) for name, codes in candidates.items()}
    name = max(weights, key=weights.__getitem__)
    codes, labels = candidates[name], contest.folds[0].labels
    if weights[name] < 2 or is_constant_within(labels, codes):
        return []
    typed = name if name.isidentifier() else f'"{name}"'
    message = (
        f"{name} looks like repeated subjects: {len(codes):,} rows share its {codes.max() + 1:,} values, and "
        "the folds put one subject's rows on both sides. That flatters the scores if you mean to predict new "
        f"subjects. For those, add --group {typed}."
    )
    return [Suspicion("subjects", [name], list(designs), message)]


def repeated_labels(column: "pd.Series[Any]") -> Positions | None:
    """Each row's label, if the column could name subjects who mostly have several rows."""
    if column.dtype.kind in "Mmb" or (column.dtype.kind == "f" and (column.dropna() % 1).any()):
        return None
    if TIME.search(words(column.name)) and not SUBJECT.fullmatch(words(column.name)):
        return None
    codes = pd.factorize(column, use_na_sentinel=False)[0]
    sizes = np.bincount(codes)
    least = FEWEST_NAMED if SUBJECT.fullmatch(words(column.name)) else FEWEST_SUBJECTS
    repeated = sizes[sizes > 1]
    if len(repeated) < least or repeated.sum() < len(codes) / 2 or sizes.max() > len(codes) / 2:
        return None
    return codes


def evidence(name: str, codes: Positions, data: pd.DataFrame, residuals: list[Floats]) -> float:
    """A name such as "patient" is enough. Otherwise it takes two signs, as any factor may show one."""
    column = data[name]
    is_text = column.dtype.kind not in "fiu"
    if is_text and column.head(100).astype(str).str.match(r"\d{1,4}[-/.]\d").all():
        return 0  # Dates.
    are_codes = is_text and column.head(100).astype(str).str.fullmatch(r"[^\W\d]{1,8}[-_ ]?\d+").all()
    in_blocks = np.count_nonzero(np.diff(codes)) == codes.max()
    counts_up = not is_text and column.max() - column.min() == codes.max() and in_blocks
    if not (is_text or in_blocks or SUBJECT.fullmatch(words(name))):
        return 0  # A measurement in whole numbers.
    first = pd.factorize(codes[:ROWS_COMPARED])[0]
    traits = sum(
        is_constant_within(own, first) and own.max() > 0
        for own in (
            pd.factorize(values)[0] for other, values in data.head(ROWS_COMPARED).items() if other != name
        )
    ) * (len(first) - first.max() > FEWEST_SUBJECTS)
    are_alike = all(resemble_each_other(own, codes) for own in residuals)
    are_small = is_text and len(codes) <= 10 * (codes.max() + 1)
    is_laid_out = counts_up or (is_text and in_blocks) or (are_small and are_alike)
    signs = sum(map(bool, [are_codes, traits > 1, are_alike, is_laid_out]))
    return float(3 * bool(SUBJECT.fullmatch(words(name))) + signs + is_text / 2)


def is_constant_within(values: Positions, codes: Positions) -> bool:
    one = np.empty(codes.max() + 1, dtype=values.dtype)
    one[codes] = values
    return bool((one[codes] == values).all())


def resemble_each_other(residuals: Floats, codes: Positions) -> bool:
    """A one-way analysis of variance, and the intraclass correlation that it gives."""
    from scipy.special import fdtrc

    sizes = np.bincount(codes)
    means = np.bincount(codes, residuals) / sizes
    between_df, within_df = len(sizes) - 1, len(codes) - len(sizes)
    between = sizes @ (means - residuals.mean()) ** 2 / between_df
    within = ((residuals - means[codes]) ** 2).sum() / within_df
    if between - within <= LEAST_CORRELATION * (between + (sizes.mean() - 1) * within):
        return False
    return not within or bool(fdtrc(between_df, within_df, between / within) < CHANCE)


def words(name: object) -> str:
    """SubjectID, subject_id and subject.id are all "subject id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", str(name)).casefold().strip()
    return re.sub(r"^(subject|patient|person|student|user)id$", r"\1 id", spaced)
