"""Runs a command, and presses Ctrl-C when stdin closes. Start it in a console of its own."""

import ctypes
import os
import signal
import subprocess
import sys
import threading


def press_ctrl_c():
    os.read(0, 1)
    os.kill(0, getattr(signal, "CTRL_C_EVENT", signal.SIGINT))  # to all in the console


signal.signal(signal.SIGINT, lambda *_: None)
if sys.platform == "win32":
    ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)  # a parent may have turned it off
command = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=1, stderr=2)
threading.Thread(target=press_ctrl_c, daemon=True).start()
os._exit(command.wait())
