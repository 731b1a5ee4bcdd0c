"""The child process: threads, kills, Ctrl-C, forks and its end."""

import gc
import os
import pickle
import select
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import seer

USER, ITEM = "hana", "ridgeline-28"


def test_threads_get_their_own_answers(model):
    users, pid = [USER, "colin", "a stranger"], model.pid
    expected = [model.explain(user, ITEM) for user in users]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda user: model.explain(user, ITEM), users * 50)) == expected * 50
    assert model.pid == pid


def test_a_kill_between_calls(model):
    expected = model.explain(USER, ITEM)
    os.kill(model.pid, signal.SIGKILL)
    with pytest.raises(seer.ProcessError, match="killed by signal 9"):
        model.explain(USER, ITEM)
    assert model.explain(USER, ITEM) == expected


@pytest.mark.parametrize(
    ("victim", "number", "error"),
    [("child", signal.SIGKILL, seer.ProcessError), ("python", signal.SIGINT, KeyboardInterrupt)],
)
def test_a_signal_during_a_call(model, tmp_path, victim, number, error):
    """The call is held up by a named pipe, which opens only once the child is reading it."""
    expected, pid, pipe = model.explain(USER, ITEM), model.pid, tmp_path / "pipe"
    os.mkfifo(pipe)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored

    def send_signal():
        with pipe.open("w"):
            os.kill(pid if victim == "child" else os.getpid(), number)

    threading.Thread(target=send_signal).start()
    with pytest.raises(error):
        model.explain(item=ITEM, reviews=pipe)
    signal.signal(signal.SIGINT, handler)
    assert not exists(pid)
    assert model.explain(USER, ITEM) == expected


def test_ctrl_c_between_calls_goes_unnoticed(model):
    os.kill(model.pid, signal.SIGINT)
    os.waitid(os.P_PID, model.pid, os.WEXITED | os.WNOWAIT)
    assert model.explain(USER, ITEM).sentences


def exists(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def test_the_child_ends_with_its_model(folder):
    with seer.open(folder) as model:
        closed = model.pid
    assert model.explain(USER, ITEM).sentences
    collected = model.pid
    del model
    gc.collect()
    assert not exists(closed) and not exists(collected)


def test_the_child_ends_with_a_killed_owner_whose_fork_lives(folder):
    """The child shares its owner's stderr, so that ends only when both have."""
    script = """
import os, sys, seer
model = seer.open(sys.argv[1])
if os.fork() == 0:
    os.close(2)
    sys.stdin.read()
    os._exit(0)
os.kill(os.getpid(), 9)
"""
    with subprocess.Popen(
        [sys.executable, "-c", script, folder], stdin=subprocess.PIPE, stderr=subprocess.PIPE
    ) as owner:
        assert owner.wait() == -signal.SIGKILL
        assert select.select([owner.stderr], [], [], 60)[0] and owner.stderr.read() == b""


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fork_or_a_pickle_has_its_own_child(model):
    expected, pid = model.explain(USER, ITEM), model.pid
    if (fork := os.fork()) == 0:
        try:
            os._exit(model.explain(USER, ITEM) != expected or model.pid == pid)
        finally:
            os._exit(2)
    assert os.waitpid(fork, 0)[1] == 0
    with pickle.loads(pickle.dumps(model)) as copy:
        assert copy.explain(USER, ITEM) == model.explain(USER, ITEM) == expected
        assert copy.pid != model.pid == pid
