"""Shows a command's notices and progress on sys.stderr, which in a notebook is the cell."""

import sys
import time

_SECONDS_BETWEEN_LOG_LINES = 2


class Console:
    """Redraws one line of progress on a terminal or in a notebook, and prints plain lines elsewhere."""

    def __init__(self) -> None:
        self._redraws = sys.stderr.isatty() or "ipykernel" in sys.modules
        self._drawn = 0  # the width of the line of progress
        self._printed_at = time.monotonic()

    def show(self, line: str, *, transient: bool) -> None:
        self.clear()
        if transient and self._redraws:
            self._drawn = len(line)
            print(line, end="", file=sys.stderr, flush=True)
        elif not transient or time.monotonic() - self._printed_at >= _SECONDS_BETWEEN_LOG_LINES:
            self._printed_at = time.monotonic()
            print(line, file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._drawn:  # with spaces, since notebooks ignore the code that erases a line
            print("\r" + " " * self._drawn, end="\r", file=sys.stderr)
            self._drawn = 0
