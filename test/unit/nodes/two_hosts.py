"""Usage: two_hosts.py [--ranks FIRST,SECOND] MPI PROGRAM...

Run a program on two hosts, by default with three ranks on the first and two on the second, and TCP
between them. Each host is a network and a UTS namespace. A veth pair joins them and nothing else,
so they reach no network, and all of it ends with this process.
"""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LAUNCH = Path(__file__).resolve().parents[2] / "launch"

# From a range that is kept for documentation. They are the hosts' names too, so that no launcher
# has to look one up.
FIRST, SECOND, NETWORK = "192.0.2.1", "192.0.2.2", "192.0.2.0/24"
LINK = "link0"
NEW_HOST = ["unshare", "--net", "--uts", "--mount"]


def skip(reason):
    print(f"ok two_hosts # SKIP namespaces are not permitted here: {' '.join(reason.split())}")
    print("1..1")
    sys.exit(0)


def need(*command):
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        skip(f"{shlex.join(command)}: {done.stderr}")
    return done.stdout


def configure(enter, address):
    need(*enter, "hostname", address)
    need(*enter, "ip", "address", "add", f"{address}/24", "dev", LINK)
    for link in ("lo", LINK):
        need(*enter, "ip", "link", "set", link, "up")
    # UCX finds its devices there, and the old one shows the old namespace's.
    need(*enter, "mount", "-t", "sysfs", "sysfs", "/sys")


def settings(folder, enter, ranks):
    """What makes either launcher start ranks through a stand-in for ssh, and use only the link."""
    agent = folder / "remote-shell"
    agent.write_text(f'#!/bin/sh\nshift\nexec {shlex.join(enter)} sh -c "$*"\n')
    agent.chmod(0o700)
    (folder / "openmpi").write_text(f"{FIRST} slots={ranks[0]}\n{SECOND} slots={ranks[1]}\n")
    (folder / "mpich").write_text(f"{FIRST}:{ranks[0]}\n{SECOND}:{ranks[1]}\n")
    return {
        "OMPI_MCA_orte_default_hostfile": str(folder / "openmpi"),
        "OMPI_MCA_plm_rsh_agent": str(agent),
        "OMPI_MCA_oob_tcp_if_include": NETWORK,
        "OMPI_MCA_btl_tcp_if_include": NETWORK,
        "OMPI_MCA_btl": "self,vader,tcp",
        "HYDRA_HOST_FILE": str(folder / "mpich"),
        "HYDRA_LAUNCHER": "rsh",
        "HYDRA_LAUNCHER_EXEC": str(agent),
        "HYDRA_IFACE": LINK,
        "UCX_TLS": "self,tcp",
        "UCX_NET_DEVICES": LINK,
    }


def on_first_host(ranks, mpi, *command):
    # The second host lasts until its input is closed.
    keeper = [*NEW_HOST, "sh", "-c", "echo; exec cat"]
    with subprocess.Popen(keeper, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as second:
        if not second.stdout.readline():
            skip("the second host could not be made")
        pid = str(second.pid)
        enter = ["nsenter", "--target", pid, "--net", "--uts", "--mount", "--wd"]
        need("ip", "link", "add", LINK, "type", "veth", "peer", "name", LINK, "netns", pid)
        configure([], FIRST)
        configure(enter, SECOND)
        # The kernel takes up to a second to notice that both ends are up.
        for host in ([], enter):
            while "state UP" not in need(*host, "ip", "link", "show", LINK):
                time.sleep(0.05)
        with tempfile.TemporaryDirectory() as folder:
            sim = ["--sim"] if os.environ.get("GANGWAY_TEST_SIM") == "1" else []
            launch = [sys.executable, LAUNCH, "--mpi", mpi, *sim, "-n", str(sum(ranks)), *command]
            env = {**os.environ, **settings(Path(folder), enter, ranks)}
            return subprocess.call(launch, env=env)


def main():
    # The same process goes on in its new namespaces, and only there changes anything.
    if os.environ.pop("TWO_HOSTS_PROCESS", None) == str(os.getpid()):
        if sys.argv[1] == "--ranks":
            return on_first_host([int(n) for n in sys.argv[2].split(",")], *sys.argv[3:])
        return on_first_host([3, 2], *sys.argv[1:])
    isolate = [*NEW_HOST, "--map-root-user"]
    need(*isolate, "true")
    os.environ["TWO_HOSTS_PROCESS"] = str(os.getpid())
    return os.execvp(isolate[0], [*isolate, sys.executable, *sys.argv])


if __name__ == "__main__":
    sys.exit(main())
