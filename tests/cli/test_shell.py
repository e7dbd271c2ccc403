"""``jmt predict`` with a terminal of its own."""

import os
import select
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

pty = pytest.importorskip("pty")

PROMPT = "jmt> "


class Terminal:
    def __init__(self, *arguments):
        self.keyboard, screen = pty.openpty()
        self.process = subprocess.Popen(
            [sys.executable, "-m", "jmt", "predict", *arguments],
            stdin=screen,
            stdout=screen,
            stderr=screen,
            env=os.environ | {"TERM": "dumb", "PYTHONIOENCODING": "utf-8:strict"},
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        os.close(screen)

    def answer(self, keys=b""):
        """Type, and return what is shown up to the next prompt or the end."""
        os.write(self.keyboard, keys)
        shown = b""
        with suppress(OSError):
            while not shown.endswith(PROMPT.encode()):
                assert select.select([self.keyboard], [], [], 120)[0], shown
                if not (more := os.read(self.keyboard, 4096)):
                    break
                shown += more
        return shown.decode(errors="replace")


@pytest.fixture
def start():
    started = []

    def start(folder, *arguments):
        started.append(Terminal("--model", folder, *arguments))
        return started[-1]

    yield start
    for terminal in started:
        terminal.process.kill()
        terminal.process.wait()
        os.close(terminal.keyboard)


def test_it_answers_each_line_outlives_bad_ones_and_ends_on_ctrl_d(start, model_folder):
    terminal = start(model_folder)
    assert "Ctrl-D" in terminal.answer()
    assert "not valid UTF-8" in terminal.answer(b"caf\xff x\n")
    assert terminal.answer(b"\n").split() == PROMPT.split()
    assert "root" in terminal.answer(b"Dogs bark\n")
    assert "entailment" in terminal.answer(b"Dogs bark || Cats sleep\n")
    assert (terminal.answer(b"\x04").strip(), terminal.process.wait(60)) == ("", 0)


def test_a_pair_task_explains_a_single_sentence_and_ctrl_c_ends_it(start, model_folder):
    terminal = start(model_folder, "--task", "entailment")
    terminal.answer()
    shown = terminal.answer(b"Dogs bark\n")
    assert "needs a pair" in shown and shown.endswith(PROMPT)
    for _ in range(60):  # Python misses a signal that comes just as it starts to wait for a key.
        terminal.process.send_signal(signal.SIGINT)
        if select.select([terminal.keyboard], [], [], 1)[0]:
            break
    assert (terminal.answer().strip(), terminal.process.wait(60)) == ("", 0)


@pytest.mark.parametrize(
    ("folder", "task", "message"),
    [("model_folder", "chunks", "'chunks'"), ("given_folder", "roles", "--input columns")],
)
def test_a_task_that_cannot_run_is_refused_at_once(start, request, folder, task, message):
    terminal = start(request.getfixturevalue(folder), "--task", task)
    (line,) = terminal.answer().splitlines()
    assert message in line and terminal.process.wait(60) == 2
