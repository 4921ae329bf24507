"""Waits that Windows would otherwise never let go of."""

import _thread
import subprocess
import sys
import threading
from queue import SimpleQueue

import pytest

from plywise.core.waiting import next_in


def test_ctrl_c_ends_a_wait_even_where_no_signal_wakes_it():
    queue = SimpleQueue()
    rescue = threading.Timer(60, queue.put, ["too late"])
    rescue.start()
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(
            0.1, _thread.interrupt_main
        ).start()  # It only sets a flag, as Windows does.
        next_in(queue)
    assert not rescue.finished.is_set()
    rescue.cancel()


def test_standard_input_once_taken_is_empty_for_everyone_else():
    script = """
import sys
from plywise.core.waiting import take_stdin
taken = take_stdin()
print(repr(sys.stdin.read()), taken.read())
"""
    assert (
        subprocess.check_output([sys.executable, "-c", script], input=b"go").strip() == b"'' b'go'"
    )
