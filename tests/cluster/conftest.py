import os
import pwd
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import wait_until

SLURM_CONF = """\
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser={user}
SlurmdUser={user}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={folder}/munge.socket,cred_expire=5
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
KillWait=3
MaxArraySize=11
MaxJobCount=60
MinJobAge=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8 RealMemory=2000
PartitionName=main Nodes=ALL Default=YES State=UP
"""


@pytest.fixture(scope="session", autouse=True)
def only_loopback():
    for _, name in socket.if_nameindex():
        shown = subprocess.run(
            ["ip", "-o", "link", "show", name], capture_output=True, text=True
        ).stdout
        assert name == "lo" or "state DOWN" in shown, "run these through tools/test.sh --cluster"


@pytest.fixture(scope="session")
def slurm():
    """A real Slurm of one node."""
    daemons = []

    def launch(*command):
        daemons.append(
            subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        )

    with tempfile.TemporaryDirectory() as name, pytest.MonkeyPatch.context() as patch:
        folder = Path(name)
        folder.chmod(0o755)
        (folder / "munge.key").write_bytes(os.urandom(128))
        (folder / "munge.key").chmod(0o600)
        (folder / "slurm.conf").write_text(
            SLURM_CONF.format(user=pwd.getpwuid(os.getuid()).pw_name, folder=folder)
        )
        patch.setenv("SLURM_CONF", str(folder / "slurm.conf"))
        try:
            files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed")]
            launch("munged", "--foreground", "--force", f"--socket={folder}/munge.socket", *files)
            wait_until((folder / "munge.socket").exists)
            launch("slurmctld", "-D")
            launch("slurmd", "-D", "-N", "localhost")
            wait_until(
                lambda: (
                    "idle\n"
                    in subprocess.run(["sinfo", "-ho%t"], capture_output=True, text=True).stdout
                )
            )
            yield
            subprocess.run(["scancel", "--partition=main"], check=False)
        finally:
            for daemon in reversed(daemons):
                daemon.terminate()
                daemon.wait()
