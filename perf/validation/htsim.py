"""Ultra Ethernet beside uet-htsim."""

import json
import random
import re
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from .common import SCENARIOS, Sluice, judged, mean, off, publish

# What a packet with 4,096 bytes of payload takes of a link.
THEIR_WIRE_BYTES = 4160
OUR_WIRE_BYTES = {"NSCC": 4226, "RCCC": 4230}
RCCC = {"nic.congestion": "none", "nic.uet.rccc": True, "switch.qos.priorities.0.ecn.last_hop": False}
HEADINGS = ["Traffic", "Control", "Paths", "Mean, us", "htsim", "Off", "Last, us", "htsim", "Off", "Trims", "htsim"]


class Case(NamedTuple):
    """One run's settings, and htsim's mean and last completion times and its trims."""

    matrix: str
    control: str
    spraying: str
    mean_us: float
    last_us: float
    trims: float


def cases(matrix: str, *rows: tuple) -> list[Case]:
    return [Case(matrix, *row) for row in rows]


# From ultraethernet/uet-htsim at 40ccb052: means over 5 seeds, and over 3 with 1,024 hosts.
SMALL = [
    *cases("single_2MB", ("NSCC", "oblivious", 176.2, 176.2, 0), ("RCCC", "oblivious", 177.3, 177.3, 0)),
    *cases("incast_8to1_2MB",
           ("NSCC", "single", 1154.5, 1336.0, 412), ("NSCC", "oblivious", 1234.9, 1339.5, 422),
           ("RCCC", "single", 1308.7, 1315.3, 303), ("RCCC", "oblivious", 1310.6, 1315.3, 302)),
    *cases("incast_32to1_2MB",
           ("NSCC", "single", 4738.2, 5239.9, 2264), ("NSCC", "oblivious", 4800.9, 5244.1, 2338),
           ("RCCC", "single", 5241.1, 5263.8, 1682), ("RCCC", "oblivious", 5247.5, 5263.5, 1682)),
    *cases("perm_128_2MB",
           ("NSCC", "single", 386.6, 802.6, 2911), ("NSCC", "oblivious", 203.3, 251.8, 229),
           ("NSCC", "reps", 199.4, 213.1, 30), ("NSCC", "bitmap", 193.9, 205.8, 3), ("NSCC", "mixed", 193.6, 203.5, 2),
           ("RCCC", "single", 444.5, 862.9, 84391), ("RCCC", "oblivious", 201.8, 215.6, 1422),
           ("RCCC", "reps", 200.9, 212.7, 887), ("RCCC", "bitmap", 194.3, 203.2, 160),
           ("RCCC", "mixed", 194.4, 204.4, 155)),
]
LARGE = cases("perm_1024_2MB",
              ("NSCC", "single", 405.8, 973.8, 25400), ("NSCC", "oblivious", 206.4, 256.7, 2669),
              ("NSCC", "reps", 201.7, 222.3, 296), ("RCCC", "single", 479.8, 1051.5, 768516),
              ("RCCC", "oblivious", 204.2, 215.7, 13258), ("RCCC", "reps", 203.0, 216.2, 8734))
REFERENCES = {"htsim": ("fat_tree_128.topo", SMALL, 5), "htsim-large": ("fat_tree_1024.topo", LARGE, 2)}

# Hosts, hosts in a pod, Gbit/s, a link's and a switch's delay in ns, and each tier's ports down and up.
TOPOLOGIES = {
    "leaf_spine": (64, 64, 100, 1000, 0, [(8, 8), (8, 0)]),
    "4to1": (64, 64, 100, 1000, 0, [(8, 2), (8, 0)]),
    "400G": (54, 9, 400, 500, 200, [(3, 3), (3, 3), (6, 0)]),
}
OTHERS = [("leaf_spine", "perm"), ("leaf_spine", "incast"), ("leaf_spine", "incast_short"), ("leaf_spine", "all_to_all"),
          ("4to1", "perm"), ("400G", "perm"), ("400G", "incast")]
OTHER_SEEDS = 5


def inputs(part: str) -> list[str]:
    if part not in REFERENCES:
        return []
    topology, theirs, _ = REFERENCES[part]
    return [topology, *sorted({f"{case.matrix}.cm" for case in theirs})]


def reference(sluice: Sluice, part: str, folder: Path) -> None:
    topology, theirs, seeds = REFERENCES[part]
    changes = [changes_for(case, folder / topology, folder) for case in theirs]
    publish(part, HEADINGS, compare(sluice, theirs, changes, seeds))


def others(sluice: Sluice, binary: Path) -> None:
    """Runs both simulators on inputs that are made here."""
    theirs, changes = [], []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for shape, pattern in OTHERS:
            hosts, _, gbps, _, _, tiers = TOPOLOGIES[shape]
            topology, matrix = folder / f"{shape}.topo", f"{pattern}, {shape}"
            topology.write_text(topology_file(*TOPOLOGIES[shape]))
            (folder / f"{matrix}.cm").write_text(matrix_file(pattern, hosts))
            down, up = tiers[0]
            for control in OUR_WIRE_BYTES:
                runs = [run_htsim(binary, topology, folder / f"{matrix}.cm", control, gbps, seed + 1)
                        for seed in range(OTHER_SEEDS)]
                theirs.append(Case(matrix, control, "oblivious", *map(statistics.mean, zip(*runs))))
                changes.append(changes_for(theirs[-1], topology, folder))
                if control == "RCCC" and down > up:
                    changes[-1]["nic.uet.rccc"] = {"oversubscription": down / up}
        publish("htsim-others", HEADINGS, compare(sluice, theirs, changes, OTHER_SEEDS))


def changes_for(case: Case, topology: Path, folder: Path) -> dict:
    return {"topology": {"file": str(topology)}, "jobs": [{"file": str(folder / f"{case.matrix}.cm")}],
            "nic.uet.spraying": case.spraying, **(RCCC if case.control == "RCCC" else {})}


def compare(sluice: Sluice, theirs: list[Case], changes: list[dict], seeds: int) -> list[list]:
    variants = [{"name": f"case{number}", "set": each} for number, each in enumerate(changes)]
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as scenario:
        print((SCENARIOS / "htsim.yaml").read_text(), f"variants: {json.dumps(variants)}", sep="\n", file=scenario, flush=True)
        rows = sluice.simulate(Path(scenario.name), {}, "--seeds", seeds)["rows"]
    return [table_row(case, row) for case, row in zip(theirs, rows, strict=True)]


def table_row(case: Case, row: dict) -> list:
    headers = OUR_WIRE_BYTES[case.control] / THEIR_WIRE_BYTES
    is_incast = case.matrix.startswith("incast")
    tolerance = 0.05 if is_incast else None if case.spraying == "single" else 0.10
    cells = [case.matrix.removesuffix("_2MB"), case.control, case.spraying]
    for figure, their_us in ("mean", case.mean_us), ("max", case.last_us):
        our_us = mean(row, f"flows.completion_us.{figure}")
        cells += [f"{our_us:,.1f}", f"{their_us:,.1f}", off(our_us, their_us * headers, tolerance)]
    trims = mean(row, "trims")
    return [*cells, judged(f"{trims:,.0f}", not is_incast or case.trims / 2 <= trims <= case.trims * 2), f"{case.trims:,.0f}"]


def run_htsim(binary: Path, topology: Path, matrix: Path, control: str, gbps: int, seed: int) -> tuple[float, float, int]:
    options = f"-mtu {THEIR_WIRE_BYTES} -end 50000 -seed {seed} -linkspeed {gbps * 1000} -load_balancing_algo oblivious -paths 64"
    mode = "-sender_cc_only" if control == "NSCC" else "-receiver_cc_only"
    text = subprocess.run([binary, "-topo", topology, "-tm", matrix, mode, *options.split()],
                          cwd=topology.parent, check=True, text=True, capture_output=True).stdout
    ends = [float(end) for end in re.findall(r"finished at ([\d.]+)", text)]
    return statistics.mean(ends), max(ends), int(re.findall(r"NACKs: (\d+)", text)[-1])


def topology_file(hosts: int, pod: int, gbps: int, link_ns: int, switch_ns: int, tiers: list[tuple[int, int]]) -> str:
    lines = [f"Nodes {hosts}", f"Tiers {len(tiers)}", f"Podsize {pod}"]
    for tier, (down, up) in enumerate(tiers):
        lines += ["", f"Tier {tier}", f"Downlink_speed_Gbps {gbps}", f"Radix_Down {down}",
                  f"Downlink_Latency_ns {link_ns}", f"Switch_Latency_ns {switch_ns}"]
        lines += [f"Radix_Up {up}", f"Oversubscribed {down // up}"] if up else []
    return "\n".join(lines) + "\n"


def matrix_file(pattern: str, hosts: int) -> str:
    order = random.Random(1).sample(range(hosts), hosts)
    few = range(0, hosts, 5)
    flows = {
        "perm": [(order[at - 1], order[at], 2_000_000) for at in range(hosts)],
        "incast": [(host, 0, 1_000_000) for host in range(1, hosts, 3)],
        "incast_short": [(host, 0, 100_000) for host in range(1, hosts)],
        "all_to_all": [(one, other, 200_000) for one in few for other in few if one != other],
    }[pattern]
    lines = [f"{one}->{other} id {number} start 0 size {size}" for number, (one, other, size) in enumerate(flows, 1)]
    return "\n".join([f"Nodes {hosts}", f"Connections {len(flows)}", *lines]) + "\n"
