"""The kinds of slip, and what is said about each: where it is and what is off, but never what to write.

`{it}` is the part of the line that is at fault, `{step}` its function or operator, `{name}` the variable that
the line sets, and `{other}` the number of a second line that is involved.
"""

from typing import NamedTuple


class Slip(NamedTuple):
    headline: str
    sentence: str
    advice: str = ""


NAMES = "Say in words what each name on that line holds. A copied line often keeps a name from the original."
FORMULA = "Write the formula out on paper, and read the line against it from the inside out."
LOOPS = "Ask of that line: should it run once, or on every turn of the loop?"
OPTIONS = "Look up that function's arguments, and what it does when one is left out."
ROWS = "Print which rows that picks, on the case below, and compare with the task."
COUNTING = "Print that value on the case below, and count by hand what it should be."

# These come from how the language works, and say nothing about what the student understands of the subject.
OF_THE_PEN = ("returns-nothing", "thrown-away", "chained", "outside-loop", "inside-loop", "reset-each-turn")

# These say what part of a line is at fault, and little about why.
VAGUE = (
    "missing-step",
    "extra-step",
    "extra-line",
    "wrong-function",
    "operator",
    "brackets",
    "order",
    "labels",
)

SLIPS = {
    "wrong-name": Slip(
        "One name stands where another belongs", "{it} is the wrong one to use in {whole}", NAMES
    ),
    "left-over": Slip(
        "A value is left over from an earlier loop",
        "{it} still holds what the last turn of an earlier loop left in it, and is the wrong one to use in {whole}",
    ),
    "same-each-turn": Slip(
        "Every turn of a loop takes the same item", "{picking} is the same on every turn of the loop"
    ),
    "not-looked-up": Slip(
        "A name or position stands for the item itself",
        "{it} holds only a name or a position, and not the thing that is stored under it",
    ),
    "misspelt": Slip("A name is misspelt", "{it} is not quite the name that you gave that variable"),
    "quoted-name": Slip(
        "A variable's name is taken for a column's",
        "{it} looks for that very word, and not for the name that the variable holds",
    ),
    "operator": Slip("One operation is not the right one", "{step} is the wrong operation in {it}", FORMULA),
    "comparison": Slip("A comparison picks the wrong things", "{step} is the wrong comparison in {it}"),
    "sign": Slip("A sign is the wrong way round", "{it} gives the opposite of what is needed"),
    "brackets": Slip(
        "A bracket is in the wrong place", "the steps of {it} happen in the wrong order", FORMULA
    ),
    "order": Slip("Two things have changed places", "two parts of {it} are the wrong way round"),
    "missing-step": Slip("A step is missing", "{it} needs one more step before it is used", FORMULA),
    "squared-units": Slip("A value is in squared units", "{it} is still in squared units", FORMULA),
    "not-squared": Slip("A square is missing", "{it} is used where its square is needed", FORMULA),
    "signed": Slip(
        "Signs count where only sizes should", "{it} can be negative, and only its size should count"
    ),
    "not-combined": Slip("Many values stand for one", "{it} holds many values, where one is needed", FORMULA),
    "not-averaged": Slip("A total stands for an average", "{it} is a total, where an average is needed"),
    "not-centred": Slip("Values are not centred", "{it} is measured from zero, and not from its mean"),
    "factor": Slip("A factor is missing", "{it} is off by a constant factor", FORMULA),
    "too-long": Slip("There are too many values", "{it} has more values than are wanted"),
    "not-whole": Slip(
        "A count is not a whole number",
        "{it} is a decimal, where a count is needed",
        "A division, or a product with a fraction, gives a decimal even when it comes out whole.",
    ),
    "one-for-many": Slip(
        "One position stands for several", "{it} is a single position, where a range is meant"
    ),
    "starting-value": Slip("A starting value is wrong", "{it} is the wrong value to start from"),
    "extra-step": Slip("There is a step too many", "{step} is a step too many in {it}", FORMULA),
    "extra-item": Slip("Something is included that should not be", "{it} does not belong in {whole}"),
    "wrong-function": Slip(
        "One step gives something other than what is needed",
        "{step} does not give what is needed here",
        "Look up what exactly it gives, and compare that with the task.",
    ),
    "number": Slip("A number is not the right one", "the {it} in {whole} is the wrong number"),
    "fixed-number": Slip(
        "A number is assumed that depends on the arguments",
        "{it} does not suit every case. That number should follow from what the function is given",
    ),
    "off-by-one": Slip("A count is off by one", "{it} is off by one", COUNTING),
    "position": Slip(
        "The wrong item is picked out",
        "{picking} picks the wrong item",
        "Print the whole thing that you pick from, and see where the item that you want stands.",
    ),
    "option": Slip("An argument has the wrong setting", "{option} has the wrong setting in {whole}", OPTIONS),
    "missing-option": Slip(
        "A default is not what the task needs",
        "{it} leaves {option} at its default, which is not what is needed here",
        OPTIONS,
    ),
    "extra-option": Slip(
        "An argument does not belong", "the argument {option} does not belong in {whole}", OPTIONS
    ),
    "keyword": Slip(
        "An argument has the wrong name", "{given_as} is the wrong argument for {it} in {whole}", OPTIONS
    ),
    "r-keyword": Slip(
        "An argument has the name that it has in R",
        "the rows are passed to `predict` under a name that it does not know",
        "In Python the rows to predict come first, and need no name.",
    ),
    "rows": Slip("The wrong rows are used", "{it} stands for the wrong rows in {whole}", ROWS),
    "negative-positions": Slip(
        "A minus does not leave rows out",
        "{it} counts those positions from the end. It does not leave them out, as it would in R",
        "Pick the other rows with a condition, such as `data[fold != j]`.",
    ),
    "inverted-positions": Slip(
        "Positions cannot be negated like a condition",
        "{it} is applied to positions, so it does not give the other rows",
        "Pick the other rows with a condition, such as `fold != j`.",
    ),
    "minus-on-logical": Slip(
        "A minus does not negate a condition",
        "{it} turns `TRUE` and `FALSE` into -1 and 0, which leaves out the first row only",
    ),
    "comma": Slip(
        "Columns are picked where rows are meant", "{it} has no comma, so it picks columns and not rows"
    ),
    "single-bracket": Slip(
        "One bracket keeps the wrapping", "{it} is still a list or table, and not the item in it"
    ),
    "missing-subscript": Slip(
        "Every column is filled at once", "{it} stands for all the columns, and not for one"
    ),
    "labels": Slip(
        "Positions and index labels are mixed up",
        "{it} mixes the rows' positions with their index labels",
        "`.loc` and `series[...]` go by label. `.iloc`, lists and NumPy arrays go by position.",
    ),
    "rows-and-column": Slip(
        "Rows and a column are picked without `.loc`",
        "rows and a column are given in one pair of brackets, as in R. A DataFrame takes both only after `.loc`",
    ),
    "sorting": Slip("Things are in the wrong order", "{it} is not in the order that the next step relies on"),
    "row-order": Slip(
        "The rows are out of order", "{it} is not in the order of the rows that you were given"
    ),
    "shape": Slip(
        "A table is used where one column is meant, or the reverse",
        "{it} has the wrong shape",
        "Print its shape. A column of shape (n, 1) minus a vector of n values is an n by n table.",
    ),
    "whole-numbers": Slip(
        "Decimals are cut off", "{it} holds whole numbers, so what is stored in it is cut short"
    ),
    "intercept": Slip("A fit has no intercept", "{it} leaves the fit without an intercept"),
    "formula-power": Slip(
        "A power in a formula is not a square", "the power in {it} is not read as arithmetic"
    ),
    "collapse": Slip("Several names are not joined", "{it} holds several names, and only the first is used"),
    "extra-column": Slip(
        "A column is included that should not be", "{it} includes a column that does not belong"
    ),
    "spaces": Slip("A name has a space at its end", "{it} keeps the spaces around the name"),
    "labels-for-chances": Slip(
        "Classes are used for probabilities", "{it} gives 0 or 1, and not a probability"
    ),
    "not-fitted": Slip("A model is set up but never fitted", "{it} describes a model, and nothing fits it"),
    "not-called": Slip("A function is never called", "{it} names a function but does not call it"),
    "shared": Slip(
        "Two names share one object",
        "{it} makes no copy, so a change through either name shows in both",
        "In Python, `b = a` gives the same object a second name.",
    ),
    "returns-nothing": Slip(
        "A step changes its input and gives back nothing",
        "{it} works in place and gives back `None`, which is then used as if it were the result",
        "Give that step a line of its own, and then use the variable that it changed.",
    ),
    "thrown-away": Slip(
        "A result is thrown away",
        "{it} works out a new value, and nothing keeps it. The variables stay as they were",
        "A value that is not assigned to a name is lost.",
    ),
    "chained": Slip(
        "A value is stored in a copy",
        "the two pairs of brackets make a copy first, so {name} itself stays as it was",
        "Name the rows and the column in one step.",
    ),
    "lost-assignment": Slip(
        "A value is stored in a copy",
        "{name} is a copy that belongs to the inner function, and is thrown away when that ends",
    ),
    "not-returned": Slip(
        "The result is not handed back", "the function ends without handing back its result"
    ),
    "overwritten": Slip(
        "Each turn wipes out the one before", "{target} is replaced on every turn of the loop", LOOPS
    ),
    "piles-up": Slip("Values pile up", "{name} keeps what it had, and the new value is added to that", LOOPS),
    "not-reset": Slip(
        "Values are carried from one turn to the next",
        "{name} is set only once, so each turn of the loop on line {other} starts with what the last one left",
        LOOPS,
    ),
    "reset-each-turn": Slip(
        "A line starts afresh on every turn",
        "this is done again on every turn of the loop on line {other}",
        LOOPS,
    ),
    "not-updated": Slip(
        "The best so far is never updated",
        "a new best is noted, but {second} keeps its first value, so every later candidate is compared with that",
    ),
    "name-reused": Slip(
        "A name is used for two things", "{name} is replaced, but its earlier value is still needed"
    ),
    "outside-loop": Slip(
        "A line is outside its loop",
        "this runs only once, after the loop on line {other} has ended, so it sees the last turn alone",
        LOOPS,
    ),
    "inside-loop": Slip(
        "A line is inside a loop",
        "this runs inside the loop on line {other}, before the later turns are done",
        LOOPS,
    ),
    "outside-if": Slip(
        "A line is outside its `if`", "this runs whether or not the condition on line {other} holds"
    ),
    "inside-if": Slip("A line is inside an `if`", "this runs only when the condition on line {other} holds"),
    "too-early": Slip("A line comes too early", "this runs before line {other} has done its work"),
    "extra-line": Slip("A line undoes right work", "{it} changes something that was already right"),
    "loop-range": Slip(
        "A loop runs over the wrong values", "the loop over {it} does not visit what it should", COUNTING
    ),
    "loop-over-names": Slip(
        "A loop over a dict gives only its keys",
        "looping over {it} gives the names, and not what is stored under them",
    ),
}
