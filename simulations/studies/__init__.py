"""Monte Carlo studies, one for each lesson: `run(STUDIES["optimism"], replications=1000)`."""

from simulations.studies.dependence import forward_folds, grouped_folds
from simulations.studies.fit import collinearity, one_split, optimism
from simulations.studies.running import Findings, run
from simulations.studies.selection import coverage, screening, winner
from simulations.studies.study import Expectation, Seeds, Study

STUDIES = {
    study.name: study
    for study in (
        optimism,
        one_split,
        grouped_folds,
        forward_folds,
        screening,
        winner,
        coverage,
        collinearity,
    )
}

__all__ = ["STUDIES", "Expectation", "Findings", "Seeds", "Study", "run"]
