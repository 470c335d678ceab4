"""The side that forks. It listens on a private Unix socket, and ends with the run it serves."""

import atexit
import gc
import json
import os
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import traceback
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from metricbench._utils.imports import load
from metricbench.runner.fork_server import ADDRESS, THREAD_LIMITS
from metricbench.runner.steps import run_step


def start_server() -> None:
    """Start one for the jobs that this process goes on to launch."""
    if sys.platform != "linux":  # elsewhere, system libraries do not survive a fork
        return
    folder = tempfile.mkdtemp(prefix="metricbench-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    address = str(Path(folder, "socket"))
    with socket.socket(socket.AF_UNIX) as listener:
        try:
            listener.bind(address)
        except OSError:  # a path too long for a socket, or a file system that has none
            return
        listener.listen(socket.SOMAXCONN)
        server = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(listener.fileno())],
            stdin=subprocess.PIPE,
            pass_fds=[listener.fileno()],
            env=os.environ | dict.fromkeys(THREAD_LIMITS, "1"),
        )
    atexit.register(server.terminate)
    os.environ[ADDRESS] = address


def _serve(listener: socket.socket) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    # Standard input ends when the run does, even if that was killed.
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as connection, suppress(OSError, ValueError):
            streams = socket.recv_fds(connection, 1, 2)[1]
            with connection.makefile() as lines:
                step, arguments = json.loads(lines.readline())
            # Whatever fails here fails again in the job, which has a log to say so in.
            with suppress(Exception):
                load("metricbench.runner.fork_server.preload:preload")(step, arguments)
            gc.freeze()  # or the child's first collection would copy every page
            if os.fork() == 0:
                listener.close()
                _work(connection, streams, step, arguments)
            for stream in streams:
                os.close(stream)


def _work(connection: socket.socket, streams: list[int], step: str, given: list[str]) -> NoReturn:
    status = 1
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        os.dup2(streams[0], 1)
        os.dup2(streams[1], 2)
        threading.Thread(target=_end_with_client, args=[connection], daemon=True).start()
        run_step(step, given)
        status = 0
    except SystemExit as stop:
        print(stop.code, file=sys.stderr)
    except BaseException:
        traceback.print_exc()
    finally:
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
            connection.send(bytes([status]))
        os._exit(status)


def _end_with_client(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.recv(1)
    os._exit(1)


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))
