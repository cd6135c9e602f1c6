"""A module for each learning management system. To add one, subclass `Lms` and list it here."""

from checker.lms.systems.base import Lms
from checker.lms.systems.blackboard import Blackboard
from checker.lms.systems.brightspace import Brightspace
from checker.lms.systems.canvas import Canvas
from checker.lms.systems.moodle import Moodle

# Canvas comes last, as its names are the least distinctive.
SYSTEMS: list[Lms] = [Blackboard(), Moodle(), Brightspace(), Canvas()]
