"""The child process. The Go package internal/stdio describes the messages that it exchanges."""

import io
import os
import struct
import subprocess
import threading
import weakref
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import msgspec

from seer._binary import environment, find_binary
from seer._console import Console
from seer._errors import Error, ProcessError, UnknownItemError, UsageError
from seer._results import Epoch

_HEADER = struct.Struct(">cI")
_COMMAND, _ANSWER = b"c", b"a"
_OUTPUT, _NOTICE, _PROGRESS, _READ, _EPOCH, _EXIT = b"o", b"n", b"p", b"r", b"e", b"x"
_ERRORS = {"usage": UsageError, "unknown_item": UnknownItemError, "interrupted": ProcessError}
_SECONDS_TO_TIDY_UP = 5


@dataclass
class Call:
    """One command line, with its input and what listens to it."""

    args: list[str]
    stdin: Iterator[bytes] = field(default_factory=lambda: iter(()))
    console: Console | None = None
    on_epoch: Callable[[Epoch], object] | None = None
    on_output: Callable[[bytes], object] | None = None
    """Takes the output piece by piece, in place of the caller of Child.run."""


class _Process:
    """One run of `seer stdio`. It ends when its input is closed, so also when this process dies."""

    def __init__(self) -> None:
        self.popen = subprocess.Popen(
            [find_binary(), "stdio"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, env=environment()
        )
        assert isinstance(self.popen.stdin, io.FileIO) and isinstance(self.popen.stdout, io.FileIO)
        # The unbuffered ends have no lock, so they can be closed while a thread reads, and after a fork.
        self._pipes = self.popen.stdin, self.popen.stdout
        self._reader = io.BufferedReader(self.popen.stdout)

    def send(self, kind: bytes, body: bytes) -> None:
        rest = memoryview(_HEADER.pack(kind, len(body)) + body)
        try:
            while rest:
                rest = rest[self._pipes[0].write(rest) :]
        except BrokenPipeError:
            raise self._died() from None

    def receive(self) -> tuple[bytes, bytes]:
        kind, length = _HEADER.unpack(self._read(_HEADER.size))
        return kind, self._read(length)

    def _read(self, length: int) -> bytes:
        data = self._reader.read(length)
        if len(data) < length:
            raise self._died()
        return data

    def _died(self) -> ProcessError:
        status = self.popen.wait()
        how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
        return ProcessError(f"the seer process {how}; the next call starts another")

    def close_pipes(self) -> None:
        for pipe in self._pipes:
            pipe.close()

    def stop(self) -> None:
        self.close_pipes()
        try:
            self.popen.wait(_SECONDS_TO_TIDY_UP)
        except subprocess.TimeoutExpired:
            pass
        finally:  # also on a second Ctrl-C
            self.popen.kill()
            self.popen.wait()


class Child:
    """Runs calls one at a time in one process, which it starts when it has none."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: _Process | None = None
        _children.add(self)

    @property
    def pid(self) -> int | None:
        process = self._process
        return process.popen.pid if process else None

    def run(self, call: Call) -> bytes:
        """Return the command's output, or raise its error."""
        with self._lock:
            try:
                output, error = _converse(self._running(), call)
            except BaseException:  # such as Ctrl-C, after which the next message would belong to this call
                self._stop()
                raise
            finally:
                if call.console:
                    call.console.clear()
            if isinstance(error, ProcessError):
                self._stop()
        if error:
            raise error
        return output

    def close(self) -> None:
        with self._lock:
            self._stop()

    def _running(self) -> _Process:
        # A Ctrl-C that was meant for other code also ends an idle child, with status 0.
        if self._process and self._process.popen.poll() == 0:
            self._stop()
        if not self._process:
            self._process = _Process()
            self._finalizer = weakref.finalize(self, self._process.stop)
        return self._process

    def _stop(self) -> None:
        if self._process:
            self._process = None
            self._finalizer()

    def disown(self) -> None:
        """Leave the process to the parent of this fork."""
        self._lock = threading.Lock()
        if self._process:
            self._finalizer.detach()
            self._process.close_pipes()
            self._process.popen.returncode = 0  # or it would warn that it is still running
            self._process = None


def run_once(call: Call) -> bytes:
    """Run a long call in a process of its own, which holds up no other and gives its memory back."""
    child = Child()
    try:
        return child.run(call)
    finally:
        child.close()


def _converse(process: _Process, call: Call) -> tuple[bytes, Exception | None]:
    """Send a call and serve it to its end. Return its output, and its own error or its callback's."""
    output: list[bytes] = []
    error: Exception | None = None
    process.send(_COMMAND, msgspec.json.encode(call.args))
    while True:
        kind, body = process.receive()
        if kind == _OUTPUT:
            (call.on_output or output.append)(body)
        elif kind == _READ:
            process.send(_ANSWER, next(call.stdin, b""))
        elif kind in (_NOTICE, _PROGRESS) and call.console:
            call.console.show(body.decode(errors="replace"), transient=kind == _PROGRESS)
        elif kind == _EPOCH:
            try:
                if call.on_epoch:
                    call.on_epoch(msgspec.json.decode(body, type=Epoch))
            except Exception as raised:  # noqa: BLE001 - it is raised again once the training has tidied up
                error = raised
            process.send(_ANSWER, b"stop" if error else b"")
        elif kind == _EXIT:
            ended = msgspec.json.decode(body)
            if ended and not error:
                error = _ERRORS.get(ended.get("cause"), Error)(ended["error"])
            return b"".join(output), error


def _disown_all() -> None:
    for child in _children:
        child.disown()


_children: weakref.WeakSet[Child] = weakref.WeakSet()
os.register_at_fork(after_in_child=_disown_all)
