"""Waits that Windows would otherwise never let go of."""

import _thread
import signal
import subprocess
import sys
import threading
from queue import SimpleQueue

import pytest

from plywise.system.waiting import next_in


def test_ctrl_c_ends_a_wait_even_where_no_signal_wakes_it():
    queue = SimpleQueue()
    too_late = threading.Event()
    rescue = threading.Timer(60, lambda: (too_late.set(), queue.put(None)))
    ctrl_c = threading.Timer(0.1, _thread.interrupt_main)  # It only sets a flag, as Windows does.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        rescue.start()
        with pytest.raises(KeyboardInterrupt):
            ctrl_c.start()
            next_in(queue)
        assert not too_late.is_set()
    finally:
        rescue.cancel()
        signal.signal(signal.SIGINT, usual)


def test_standard_input_once_taken_is_empty_for_everyone_else():
    script = """
import sys
from plywise.system.waiting import take_stdin
taken = take_stdin()
print(repr(sys.stdin.read()), taken.read())
"""
    printed = subprocess.check_output([sys.executable, "-c", script], input=b"go")
    assert printed.split() == [b"''", b"b'go'"]
