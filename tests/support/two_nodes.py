"""A Ray cluster of two nodes, each in a network namespace of its own, with a cable between them.

The head is in the caller's namespace, which `isolated` has made. Neither has a route out.
"""

import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil

HEAD, OTHER = "10.77.0.1", "10.77.0.2"
ADDRESS = f"{HEAD}:6379"
RAY = [sys.executable, "-m", "ray.scripts.scripts", "start", "--block", "--num-cpus=1"]
SMALL = ["--object-store-memory=100000000", "--disable-usage-stats"]


@contextmanager
def _running(*command, **options):
    process = subprocess.Popen(command, start_new_session=True, **options)
    try:
        yield process
    finally:
        if process.poll() is None:  # or this would hide the reason why it ended
            for child in psutil.Process(process.pid).children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    child.kill()
            process.kill()
        process.wait()


def _start_node(stack, command, log):
    output = stack.enter_context(log.open("w"))
    node = stack.enter_context(_running(*command, stdout=output, stderr=output))
    for _ in range(1200):
        if "Ray runtime started" in log.read_text():
            return node
        assert node.poll() is None, log.read_text()
        time.sleep(0.1)
    raise TimeoutError(log.read_text())


@contextmanager
def two_nodes():
    """Yields the `ray start` process of the node that is not the head."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        wait = "echo ready; exec sleep infinity"
        holder = stack.enter_context(_running("unshare", "--net", "sh", "-c", wait, stdout=-1))
        holder.stdout.readline()
        inside = ["nsenter", f"--net=/proc/{holder.pid}/ns/net"]
        cable = f"ip link add cable type veth peer name cable netns {holder.pid}"
        subprocess.run(cable.split(), check=True)
        stack.callback(subprocess.run, ["ip", "link", "delete", "cable"])
        for prefix, address in (([], HEAD), (inside, OTHER)):
            lines = f"addr add {address}/24 dev cable\nlink set cable up\nlink set lo up\n"
            subprocess.run([*prefix, "ip", "-batch", "-"], input=lines.encode(), check=True)
        head = ["--head", "--port=6379", "--include-dashboard=false", f"--temp-dir={folder}"]
        for prefix, address, options in (
            ([], HEAD, head),
            (inside, OTHER, [f"--address={ADDRESS}"]),
        ):
            command = [*prefix, *RAY, *SMALL, f"--node-ip-address={address}", *options]
            node = _start_node(stack, command, folder / f"{address}.log")
        yield psutil.Process(node.pid)
