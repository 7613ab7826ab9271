"""Addresses and short codes, between two network namespaces that have no route out."""

import json
import shutil
import subprocess
import sys

import pytest

ISOLATED = ["unshare", "--map-root-user", "--net"]

# A host with VirtualBox and a VPN, whose real network has the least likely address of the three.
SCRIPT = """
import json, os, subprocess, sys, time
from pathlib import Path

def ip(lines, *prefix):
    subprocess.run([*prefix, "ip", "-batch", "-"], input=lines, text=True, check=True)

def packets_sent():
    names, values = (line.split() for line in Path("/proc/net/snmp").read_text().splitlines()[:2])
    return int(values[names.index("OutRequests")])

guest = subprocess.Popen(["unshare", "--net", "sh", "-c", "echo; read _"], stdin=-1, stdout=-1)
guest.stdout.readline()
inside = ["nsenter", "--net", "--target", str(guest.pid)]
ip(f'''link set lo up
link add eth0 type veth peer name eth1
link add zt0 type veth peer name zt1
link add wlan0 type veth peer name lan netns {guest.pid}
addr add 192.168.56.1/24 dev eth0
addr add 10.8.0.2/24 dev zt0
addr add 172.30.5.9/16 dev wlan0
''' + "".join(f"link set {it} up\\n" for it in ("eth0", "eth1", "zt0", "zt1", "wlan0")))
ip("addr add 172.30.200.4/16 dev lan\\nlink set lan up\\n", *inside)
ip("route add default via 172.30.0.1 metric 50\\nroute add default via 192.168.56.2 metric 90\\n")

from playfield.net.server import interfaces
while len(interfaces.local_interfaces()) < 3:  # a link takes a moment to come up
    time.sleep(0.05)
report = {"by_socket": interfaces._default_by_socket(), "packets": packets_sent()}

command = [sys.executable, "-m", "playfield"]
terms = "host survival --bind 0.0.0.0 --players 1 --fast --matches 2 --json".split()
host = subprocess.Popen([*command, *terms], stdout=-1, stderr=-1, text=True)
try:
    report["first"] = first = json.loads(host.stdout.readline())

    def join(code):
        line = [*inside, *command, "join", code, "--agent", "scripted", "--json"]
        done = subprocess.run(line, capture_output=True, text=True)
        return done.returncode, done.stderr.splitlines()[-1]

    report["short"] = join(first["short_code"].lower())
    subprocess.run([*inside, sys.executable, "-c", '''
import dataclasses, sys
from playfield.net.client.client import Client
from playfield.net.short_codes import read_code
code = read_code(sys.argv[1])
for guess in range(1, 11):
    wrong = dataclasses.replace(code, secret=bytes(it ^ guess for it in code.secret))
    assert next(Client(wrong, "Eve").events(60)).reason == "code"
''', first["short_code"]], check=True)
    report["short, later"], report["long"] = join(first["short_code"]), join(first["code"])
    report["said"] = host.communicate(timeout=60)[1]
finally:
    host.kill()
print(json.dumps(report))
"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    tools = all(map(shutil.which, ("unshare", "nsenter", "ip")))
    if not tools or subprocess.run([*ISOLATED, "true"]).returncode:
        pytest.skip("it needs Linux with user namespaces, and iproute2")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PLAYFIELD_DATA", str(tmp_path_factory.mktemp("data")))
        line = [*ISOLATED, sys.executable, "-c", SCRIPT]
        return json.loads(subprocess.run(line, stdout=-1, timeout=300, check=True).stdout)


def test_the_code_has_the_default_routes_address_and_the_host_says_so(report):
    assert report["first"]["address"] == report["by_socket"] == "172.30.5.9"
    assert "172.30.5.9 (wlan0, the default route)" in report["said"]
    assert "also has 192.168.56.1 (eth0), 10.8.0.2 (zt0)" in report["said"]
    assert report["packets"] == 0


def test_a_short_code_works_until_it_is_guessed_at(report):
    assert len(report["first"]["short_code"].replace("-", "")) == 10
    assert report["short"][0] == report["long"][0] == 0
    assert report["short, later"][0] == 2 and "long one" in report["short, later"][1]
    assert "given wrongly 10 times, last from 172.30.200.4" in report["said"]
