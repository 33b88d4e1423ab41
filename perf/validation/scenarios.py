"""The answer to each question in config/scenarios."""

import re

from .common import ROOT, SCENARIOS, Sluice, publish

PAGE = "scenarios.md"


def run(sluice: Sluice) -> None:
    for name in re.findall(r"<!-- table: (\S+) -->", (ROOT / "docs" / PAGE).read_text()):
        rows = sluice.simulate(SCENARIOS / f"{name}.yaml", {})["rows"]
        columns = max((row["columns"] for row in rows), key=len)
        publish(name, ["variant", *(re.sub(r"^(flows|jobs|counters)\.", "", column) for column in columns)],
                [[row["values"]["variant"], *(cell(row["columns"].get(column)) for column in columns)] for row in rows], PAGE)


def cell(spread: dict | None) -> str:
    if spread is None:
        return "-"
    value = spread["mean"]
    return f"{value:,.{0 if value >= 1000 or value == int(value) else 1 if value >= 10 else 2}f}"
