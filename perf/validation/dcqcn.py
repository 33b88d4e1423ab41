"""DCQCN beside its fluid model and the results of Zhu et al., SIGCOMM 2015."""

import statistics

from .common import SCENARIOS, Sluice, figures, judged, mean, off, publish

# The fluid model's queue in KB, by the number of flows.
FIXED_POINTS = {2: 20.2, 4: 41.8, 8: 93.8, 10: 122.6}
INCASTS = [1, 2, 4, 8, 10, 14, 19]
SETTLING_US = 40_000
PAYLOAD_BYTES = 1024
WIRE_BYTES = PAYLOAD_BYTES + 82
SAME_SLOPE = {"switch.qos.priorities.3.ecn": {"kmin": "5KB", "kmax": "980KB", "pmax": "5%"}}
PACKETS = {"nic.mtu": PAYLOAD_BYTES, "nic.roce.window": 4096}
PAPER = {"nic.congestion": {"algorithm": "dcqcn", "settings": {"preset": "paper"}}, "time_limit": "40ms"}
LOSS_RATES = [0, 0.0001, 0.001, 0.003, 0.01, 0.03]


def run(sluice: Sluice) -> None:
    one_switch(sluice)
    unfairness(sluice)
    victim(sluice)
    loss(sluice)


def settled(sluice: Sluice, flows: int, changes: dict) -> tuple[list[float], float]:
    """The samples of the queue in KB, and the link's rate in Gbit/s."""
    changes = {"jobs.0.count": flows, "time_limit": "160ms", **changes}
    timeline = sluice.simulate(SCENARIOS / "dcqcn.yaml", changes, "--detail")["all_timeline"]
    samples = [sample for sample in timeline if sample["time_us"] > SETTLING_US]
    return ([sample["queue_switch0>host0_bytes"] / 1000 for sample in samples],
            statistics.mean(sample["goodput_gbps"] for sample in samples) * WIRE_BYTES / PAYLOAD_BYTES)


def one_switch(sluice: Sluice) -> None:
    runs = {flows: settled(sluice, flows, {}) for flows in INCASTS}
    rows = []
    for flows, theirs in FIXED_POINTS.items():
        rows.append([flows, theirs])
        for queue, _ in runs[flows], settled(sluice, flows, SAME_SLOPE):
            rows[-1] += [f"{statistics.mean(queue):.1f}", off(statistics.mean(queue), theirs, 0.25)]
    publish("dcqcn-queue", ["Flows", "Fixed point, KB", "Mean queue, KB", "Off", "Without the jump at Kmax", "Off"], rows)
    publish("dcqcn-incast", ["Senders", *INCASTS], [
        ["Gbit/s on the wire", *(judged(f"{rate:.2f}", rate > 39) for _, rate in runs.values())],
        ["Mean queue, KB", *(f"{statistics.mean(queue):.0f}" for queue, _ in runs.values())],
        ["Deepest sample, KB", *(f"{max(queue):.0f}" for queue, _ in runs.values())]])


def clos(sluice: Sluice, scenario: str, variants: str, changes: dict, seeds: int) -> list[dict]:
    return sluice.simulate(SCENARIOS / f"{scenario}.yaml", {**PACKETS, **changes}, "--variant", variants, "--seeds", seeds)["rows"]


def unfairness(sluice: Sluice) -> None:
    published = {"pfc": "The near one gets up to 20, and its worst beats the others' best", "dcqcn": "Equal shares"}
    rows = []
    for row in clos(sluice, "pfc-unfairness", "pfc", {}, 9) + clos(sluice, "pfc-unfairness", "dcqcn", PAPER, 3):
        far = [rate for job in ("far1", "far2", "far3") for rate in figures(row, f"jobs.{job}.goodput_gbps")]
        name = row["values"]["variant"]
        rows.append([name, spread(figures(row, "jobs.near.goodput_gbps")), spread(far), published[name]])
    publish("dcqcn-unfairness", ["Variant", "Near sender, Gbit/s", "Far senders, Gbit/s", "Published"], rows)


def victim(sluice: Sluice) -> None:
    published = {"pfc": "10, where 20 is fair", "pfc_6_senders": "4.5", "dcqcn": "No figure", "dcqcn_6_senders": "As with 4 senders"}
    rows = clos(sluice, "pfc-victim", "pfc,pfc_6_senders", {}, 9)
    rows += clos(sluice, "pfc-victim", "dcqcn,dcqcn_6_senders", {**PAPER, "jobs.victim.start": "20ms"}, 3)
    publish("dcqcn-victim", ["Variant", "Victim, Gbit/s", "Published median"],
            [[row["values"]["variant"], spread(figures(row, "jobs.victim.goodput_gbps")), published[row["values"]["variant"]]]
             for row in rows])


def loss(sluice: Sluice) -> None:
    errors = ",".join(f"{1 - (1 - rate) ** (1 / (8 * (WIRE_BYTES - 20))):.3g}" for rate in LOSS_RATES)
    changes = {"topology.rate": "40Gbps", "nic.mtu": PAYLOAD_BYTES}
    rows = sluice.simulate(SCENARIOS / "loss.yaml", changes, "--variant", "go_back_n",
                           "--sweep", f"topology.fabric_cable.bit_error_rate={errors}")["rows"]
    publish("dcqcn-loss", ["Packets lost", *(f"{rate * 100:g}%" for rate in LOSS_RATES)],
            [["Goodput, Gbit/s", *(f"{mean(row, 'flows.goodput_gbps'):.1f}" for row in rows)]])


def spread(values: list[float]) -> str:
    return f"{statistics.median(values):.1f} ({min(values):.1f} to {max(values):.1f})"
