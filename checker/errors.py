"""The error that a user can put right."""


class InputError(Exception):
    """A bad file, option or folder. The message names the cause and, where it can, the fix."""
