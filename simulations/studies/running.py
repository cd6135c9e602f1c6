"""Repeating a study over many seeds, and summarising every replication."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd
from joblib import Parallel, cpu_count, delayed
from threadpoolctl import threadpool_limits

from simulations.stream import RStream
from simulations.studies.study import Outcome, Seeds, Study
from simulations.validation.schemes import COURSE_SEED, require

ALIKE = 0.1  # Two results within this share of each other are about the same.
BATCH = 25
MOST_REPLICATIONS = 100_000
# Starting a worker costs about as much as this many replications.
REPLICATIONS_PER_WORKER = 100


@dataclass(frozen=True, eq=False)
class Findings:
    study: Study
    seed: int
    table: pd.DataFrame  # One row for each replication, setting and measure.

    def summary(self) -> pd.DataFrame:
        """Each measure's mean with its Monte Carlo error, its SD, and its 10th and 90th percentiles."""
        values = self.table.groupby(["setting", "measure"], sort=False)["value"]
        columns = {"mean": values.mean(), "mc_error": values.sem(), "sd": values.std()}
        return pd.DataFrame(columns | {"low": values.quantile(0.1), "high": values.quantile(0.9)})

    def appeared(self) -> "pd.Series[bool]":
        return self.study.appears(
            self.table.pivot(index="replication", columns=["setting", "measure"], values="value")
        )

    def expectation(self) -> dict[str, Any] | None:
        """The reader's question, with the answer that these replications give."""
        if (asked := self.study.expectation) is None:
            return None
        statistics = self.summary()[asked.statistic].to_dict()
        value, other = statistics[asked.of], statistics[asked.against]
        answer = "same" if abs(value - other) <= ALIKE * other else "lower" if value < other else "higher"
        return {
            "question": asked.question,
            "setting": asked.of[0],
            "value": value,
            "against": other,
            "answer": answer,
        }

    def record(self) -> dict[str, Any]:
        """Everything but the long table, as plain values."""
        appeared = self.appeared()
        share = float(appeared.mean())
        return {
            **{name: getattr(self.study, name) for name in ("name", "question", "method", "setting", "unit")},
            "world": self.study.world,
            "changes": self.study.changes,
            "expectation": self.expectation(),
            "why": self.study.why,
            "seed": self.seed,
            "replications": len(appeared),
            "summary": self.summary().reset_index().to_dict("records"),
            "effect": {
                "description": self.study.effect,
                "count": int(appeared.sum()),
                "share": share,
                "mc_error": math.sqrt(share * (1 - share) / len(appeared)),
            },
        }


def run(
    study: Study,
    replications: int = 1_000,
    seed: int = COURSE_SEED,
    workers: int | None = None,
    progress: Callable[[int], object] = lambda done: None,
) -> Findings:
    """The seeds are drawn beforehand, so neither `workers` nor later replications change a result."""
    require("The number of replications", replications, 2, MOST_REPLICATIONS, "a spread needs two")
    seeds = [
        Seeds(*three) for three in RStream(seed).sample(2**31 - 1, 3 * replications).reshape(-1, 3).tolist()
    ]
    workers = min(workers or math.ceil(replications / REPLICATIONS_PER_WORKER), cpu_count())
    batches = (delayed(replicate_all)(study, seeds[i : i + BATCH]) for i in range(0, replications, BATCH))
    outcomes: list[Outcome] = []
    for batch in Parallel(workers, return_as="generator", batch_size=1)(batches):
        outcomes += batch
        progress(len(outcomes))
    rows = [
        (number, own.data, setting, measure, float(value))
        for number, (own, outcome) in enumerate(zip(seeds, outcomes, strict=True), start=1)
        for setting, measures in outcome.items()
        for measure, value in measures.items()
    ]
    return Findings(
        study, seed, pd.DataFrame(rows, columns=["replication", "data_seed", "setting", "measure", "value"])
    )


def replicate_all(study: Study, seeds: list[Seeds]) -> list[Outcome]:
    with threadpool_limits(1):  # Threads add up sums in another order, which moves the last digit.
        return [study.replicate(own) for own in seeds]
