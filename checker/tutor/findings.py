"""A pointer, worked into the finding that the judge has written."""

import dataclasses
import re

from checker.authoring.exercise import Misconception
from checker.report import Finding
from checker.report import code as quote
from checker.tutor.code import Code
from checker.tutor.inquiry import Inquiry
from checker.tutor.pointers import Pointer

REFERS_BACK = re.compile(r"^\w+ (that|it|them|those)\b")


def pointed(
    finding: Finding, named: Misconception | None, pointer: Pointer | None, inquiry: Inquiry, lead: str = ""
) -> Finding:
    """The line comes first, since it is what the student can act on."""
    code, text = inquiry.code, finding.text
    finding = dataclasses.replace(finding, advice=news_only(finding.advice, code))
    unused = [] if inquiry.marks.failed_calls else [quote(node.name) for node in code.unused_parameters]
    remarks = [f"Your function never uses {' or '.join(unused)}."] if unused else []
    if not pointer:
        return dataclasses.replace(finding, text="\n\n".join([text, *remarks]).strip())
    own_places = tuple(map(code.place, pointer.nodes))
    if finding.places and own_places and own_places[0] not in finding.places:
        remarks.append(f"That is why line {finding.places[0].line} stops.")
    numbers = pointer.numbers
    if numbers and f'"{inquiry.case.name}"' not in text:
        numbers = f'{numbers.removesuffix(".")} (on the case "{inquiry.case.name}").'
    said = " ".join(filter(None, [lead, pointer.sentence, numbers, *remarks]))

    # What an error's own words suggest gives way to a fault on another line, or to an exact account of this one.
    keeps_to_the_error = finding.places[:1] == own_places[:1] and pointer.is_vague
    # A slip of the pen can give just what a misconception gives, and is not helped by a lesson on that.
    keeps_to_the_lesson = named and (named.deep or not pointer.is_whole_story)
    if pointer.headline and not keeps_to_the_error and not keeps_to_the_lesson:
        for paragraph in named.paragraphs[1:] if named else []:
            text = text.replace(paragraph, "")
        finding = dataclasses.replace(finding, headline=pointer.headline, advice="")
    if inquiry.marks.clue and inquiry.repair:
        text = text.replace(inquiry.marks.clue, "")
    return dataclasses.replace(
        finding,
        text=re.sub(r"\n{3,}", "\n\n", f"{said}\n\n{text}").strip(),
        places=tuple(dict.fromkeys(own_places + finding.places)),
        advice=finding.advice or ("" if keeps_to_the_error else news_only(pointer.advice, code)),
    )


def news_only(advice: str, code: Code) -> str:
    """Leave out the sentences that only tell them to write what they have written. The rest may hang on the first."""

    def squeezed(text: str) -> str:
        return re.sub(r"\s", "", text).replace("'", '"')

    def is_written(sample: str) -> bool:
        return bool(re.search(".{0,80}".join(map(re.escape, squeezed(sample).split("...")[:4])), written))

    def is_old(sentence: str) -> bool:
        samples = [sample for sample in re.findall(r"`([^`]+)`", sentence) if re.search(r"\w[.(\[]", sample)]
        is_warning = re.search(r"\b(not|never|instead of|in place of)\b", sentence, re.IGNORECASE)
        return bool(samples) and not is_warning and all(map(is_written, samples))

    written, news = squeezed(code.text), []
    is_left_out = False
    for at, sentence in enumerate(re.split(r"(?<=[\w`)]\.)\s+(?=[A-Z`])", advice)):
        is_left_out = is_old(sentence) or (is_left_out and bool(REFERS_BACK.search(sentence)))
        if is_left_out and at == 0:
            break
        news += [] if is_left_out else [sentence]
    return " ".join(news)
