"""One transfer, by a live switch and two live NICs on loopback in slow motion, and again in virtual time."""

import csv
import json
import os
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from .common import Sluice, off, publish, sets

SLOWDOWN = 5000
MTU = 4096
MESSAGE_BYTES = 65_536
MESSAGES = 800
LIMIT_SECONDS = 300
RATES = {"receiver": "40Gbps", "sender": "100Gbps"}
REACTION = {"reaction_time": "20us"}

# A UDP link has no delay of its own, so the NICs' delay stands for the path's.
NIC = {"base_rtt": "40us", "receive_delay": "20us"}

# Spelt out, since a live NIC would scale its defaults by its own port's rate alone.
DCQCN = {"algorithm": "dcqcn", "settings": {"preset": "paper", "g": "1/16", "initial_alpha": 0.5, "Rai": "400Mbps"}}
CASES = {
    "RoCE, DCQCN, 4 QPs": ("roce", DCQCN, 4, {"3": {"limit": "2MB", "ecn": {"kmin": "100KB", "kmax": "1MB", "pmax": "20%"}}}),
    "UET, NSCC": ("uet", {"algorithm": "nscc"}, 1, {"0": {"limit": "500KB", "ecn": {"kmin": "100KB", "kmax": "400KB", "pmax": "100%"}}}),
}


def run(sluice: Sluice) -> None:
    rows = []
    for name, case in CASES.items():
        with tempfile.TemporaryDirectory() as folder:
            rows.append([name])
            for live, virtual in zip(on_the_wire(sluice, Path(folder), *case), in_virtual_time(sluice, Path(folder), *case)):
                rows[-1] += [f"{live:.1f}", f"{virtual:.1f}", off(live, virtual, 0.10)]
    publish("live", ["Transport", "Live goodput, Gbit/s", "Virtual", "Off", "Live mean queue, KB", "Virtual", "Off"], rows)


def in_virtual_time(sluice: Sluice, folder: Path, transport: str, control: dict, pairs: int, priorities: dict) -> tuple[float, float]:
    scenario = folder / "scenario.yaml"
    scenario.write_text(json.dumps({
        "topology": {"kind": "one_switch", "hosts": 2, "rate": RATES["sender"], "delay": "50ns",
                     "overrides": [{"link": "host0", "rate": RATES["receiver"]}]},
        "switch": {**REACTION, "qos": {"priorities": priorities}},
        "nic": {**NIC, "transport": transport, "congestion": control, "mtu": MTU},
        "jobs": [{"kind": "incast", "size": f"{MESSAGES * MESSAGE_BYTES}B", "queue_pairs": pairs}],
        "watch": "host0"}))
    results = sluice.simulate(scenario, {})
    return results["flows"]["goodput_gbps"], results["watched"]["switch0>host0"]["queue_mean_bytes"] / 1000


def on_the_wire(sluice: Sluice, folder: Path, transport: str, control: dict, pairs: int, priorities: dict) -> tuple[float, float]:
    links = dict(zip(RATES, free_links()))
    common = {**REACTION, "slowdown": SLOWDOWN, "qos": {"priorities": priorities}}
    ports = [f"--port=udp:{near}@{far},name={name},rate={RATES[name]}" for name, (near, far) in links.items()]
    report = folder / "report.json"

    def nic(name: str, address: str) -> list:
        far, near = links[name]
        return ["nic", "write-bw", f"--port=udp:{near}@{far},rate={RATES[name]}", f"--ip={address}/24",
                "--transport", transport, *sets({**common, **NIC, "congestion": control}), "--report_gbits",
                "-m", MTU, "-s", MESSAGE_BYTES, "-q", pairs, "-n", MESSAGES // pairs]

    with ExitStack() as running:
        def start(*arguments) -> subprocess.Popen:
            log = running.enter_context(open(folder / "log", "a"))
            process = running.enter_context(subprocess.Popen([*sluice.command, *map(str, arguments)], stdout=log, stderr=log))
            running.callback(process.terminate)
            return process

        start("switch", f"--name=validate-{os.getpid()}", "--threads=shared", f"--profile={transport}", *ports,
              *sets({**common, "port_defaults.last_hop": True}), "--record", folder / "journal", "--record-headers")
        # 192.0.2.0/24 is kept for examples, and exists only on these links.
        start(*nic("receiver", "192.0.2.1"))
        if start(*nic("sender", "192.0.2.2"), "--out_json", "--out_json_file", report, "192.0.2.1").wait(LIMIT_SECONDS) != 0:
            sys.exit("the live run failed:\n" + (folder / "log").read_text())
    events = csv.DictReader(sluice.output("trace", "export", folder / "journal", "--format", "csv").splitlines())
    return json.loads(report.read_text())["results"]["BW_average"], mean_queue_bytes(events) / 1000


def mean_queue_bytes(events: csv.DictReader) -> float:
    """By Little's law, from the wait of every full packet."""
    arrivals, area, times = {}, 0, []
    for event in events:
        if event["event"] == "arrival":
            arrivals[event["frame"]] = int(event["engine_ps"])
        elif event["event"] == "forward" and event["port"] == "receiver" and int(event["value"]) > MTU:
            times.append(int(event["engine_ps"]))
            area += int(event["value"]) * (times[-1] - arrivals[event["frame"]])
    return area / (times[-1] - times[0])


def free_links() -> list[tuple[str, str]]:
    """Both ends of each link."""
    with ExitStack() as held:
        sockets = [held.enter_context(socket.socket(type=socket.SOCK_DGRAM)) for _ in range(2 * len(RATES))]
        for each in sockets:
            each.bind(("127.0.0.1", 0))
        ends = ["%s:%d" % each.getsockname() for each in sockets]
    return list(zip(ends[::2], ends[1::2]))
