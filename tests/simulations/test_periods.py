import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulations.errors import StatisticsError
from simulations.validation import Forward, compare

MONTHLY = [
    *("{0:%m.%Y}", "{0.month}.{0.year}", "{0.year}.{0.month}", "{0:%Y.%m}", "{0:%m/%Y}", "{0:%Y-%m}"),
    *("{0:%m%Y}", "{0:%Y%m}", "{0.year}{0.month}", "{0:%b %Y}", "{0:%B %Y}", "{0:%b-%y}", "{0:%Y %b}"),
    *("{0:%m/%y}", "{0.year}M{0.month}", "{0.year}-{0.month}"),
]
QUARTERLY = ["Q{0.quarter} {0.year}", "{0.year}-Q{0.quarter}", "{0.quarter}Q{0:%y}", "Q{0.quarter}-{0:%y}"]
DAILY = [
    *("{0:%d/%m/%Y}", "{0.month}/{0.day}/{0.year}", "{0:%d.%m.%y}", "{0:%d %b %Y}", "{0:%B %d, %Y}"),
    *("{0:%d-%b-%y}", "{0:%Y/%m/%d}", "{0:%Y%m%d}", "{0:%d%m%Y}", "{0:%a %d %b %Y}", "{0:%m/%d/%y}"),
]
WAYS = [
    *((way, "MS") for way in MONTHLY + DAILY),
    *((way, "QS") for way in QUARTERLY),
    *((way, "7D") for way in [*DAILY, "{0:%G-W%V}", "week {0:%V}, {0:%G}"]),
    *((way, "7h") for way in ["{0:%d/%m/%Y %H:%M}", "{0:%m/%d/%Y %I:%M %p}", "{0:%Y-%m-%d %H:%M}"]),
]


def places(periods, name="when", **others):
    """Each period's place in time, from 0."""
    [folds] = Forward(name, warmup=1).split(pd.DataFrame({name: periods, **others}))
    return (folds.labels + 1).tolist()


def shuffled(way, step, start, count):
    order = np.random.default_rng(count).permutation(count).tolist()
    times = pd.date_range(start, periods=count, freq=step)
    return [way.format(times[place]) for place in order], order


@pytest.mark.parametrize(("way", "step"), WAYS)
def test_periods_are_put_in_order_however_they_are_written(way, step):
    periods, order = shuffled(way, step, "1998-10-01", 70)
    assert places(periods) == order


@settings(derandomize=True, max_examples=500, deadline=None)
@given(
    st.sampled_from(WAYS),
    st.dates(pd.Timestamp("1960").date(), pd.Timestamp("2030").date()),
    st.integers(5, 30),
)
def test_a_short_series_is_in_order_or_refused(way, start, count):
    periods, order = shuffled(*way, start, count)
    try:
        outcome = places(periods)
    except StatisticsError as error:
        outcome = order if "ambiguous" in str(error) else error
    assert outcome == order


@pytest.mark.parametrize(
    "periods",
    [
        [10.2019, 12.2019, 1.202, 2.202, 1.2021],
        [2024.0, 2024.25, 2024.5, 2024.75, 2025.0],
        [2024.08, 2024.09, 2024.1, 2024.11, 2025.01],
        ["2024.5", "2024.75", "2025", "2025.25"],
        [0.5, 1.25, 1.5, 2.75, 10.1],
        [9, 10, 11, 200],
        ["week 2", "Week 9", "week 10", "week 11"],
        ["day -10", "day -2", "day 0", "day 3"],
        ["wave-1", "wave-2", "wave-10"],
        ["January", "Feb", "April", "Sept"],
        ["Mon", "Tuesday", "Fri"],
        ["Fall 2023", "Spring 2024", "Summer 2024", "Autumn 2024"],
        ["2009-10", "2010-11", "2011-12", "2012-13"],
        ["1998/99", "1999/00", "2000/01", "2001/02"],
        ["9:30", "10:00", "13:15"],
        ["1st March 2024", "2nd March 2024", "10th March 2024"],
    ],
    ids=str,
)
def test_other_periods(periods):
    assert places(periods[::-1]) == list(range(len(periods)))[::-1]


@pytest.mark.parametrize(
    ("periods", "cause"),
    [
        (
            ["01/02/2024", "02/01/2024", "05/03/2024"],
            "'01/02/2024' is ambiguous: it may be day-month-year or",
        ),
        ([11.24, 12.24, 1.25, 2.25], "'11.24' is ambiguous"),
        ([2024.9, 2024.1, 2024.11, 2024.12], "January or October"),
        (["Nov", "Dec", "Jan", "Feb"], "'Jan' follows 'Dec'"),
        (["Dec", "Feb", "Jan", "Nov"], "before December or after it"),
        (["week 51", "week 52", "week 1", "week 2"], "'week 1' follows 'week 52'"),
        (["30 Dec", "31 Dec", "1 Jan"], "ambiguous"),
        (["Winter 2024", "Spring 2024"], "not written alike"),
        (["early", "late"], "neither a number nor a date"),
        (["31/02/2024", "13/01/2024"], "not clear"),
    ],
    ids=str,
)
def test_what_is_ambiguous_is_refused(periods, cause):
    with pytest.raises(StatisticsError, match=f"Cannot put when in order of time: .*{cause}"):
        places(periods)


@pytest.mark.parametrize("months", [[1, 2, 1, 2], ["Jan", "Feb", "Jan", "Feb"]])
def test_a_month_that_recurs_needs_its_year(months):
    with pytest.raises(StatisticsError, match="ambiguous without the year"):
        places(months, "month", year=[2024, 2024, 2025, 2025])


def test_a_period_is_a_trend_when_it_is_a_predictor():
    data = pd.DataFrame({"when": [f"week {week}" for week in range(5, 15)], "y": np.arange(10.0)})
    assert compare(data, {"trend": "y ~ when"}, Forward("when")).models["trend"].cv_mse == pytest.approx(0)
