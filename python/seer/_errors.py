"""The exceptions. Their messages are the command's own."""


class Error(Exception):
    """A command failed."""


class UsageError(Error, ValueError):
    """An argument is wrong, whatever the data. The command exits with status 2 for these."""


class UnknownItemError(Error, LookupError):
    """The model does not have the item."""


class ProcessError(Error):
    """The child process was killed or interrupted. The next call starts another."""
