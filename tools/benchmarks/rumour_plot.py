"""The picture of `townsfolk bench rumours`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

COLOURS = ("#2b6a8f", "#d98c3f", "#7aa874", "#b8b8b8")


def draw(path: Path, bands: Sequence[tuple[str, float, float]], hops: Mapping[str, Sequence[int]]) -> None:
    """`bands` holds each one's name, its chance of hearing and its median hours."""
    names = [name for name, _, _ in bands]
    # The salt keeps the ids in an SVG the same from run to run.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "townsfolk"}):
        figure = Figure(figsize=(12, 3.6), layout="constrained")
        chance, delay, reach = figure.subplots(1, 3)
        chance.bar_label(chance.bar(names, [each[1] for each in bands], color=COLOURS[0]), fmt="{:.0%}")
        chance.set(title="Chance of hearing", xlabel="Closeness of the target's tie")
        delay.bar_label(delay.bar(names, [each[2] for each in bands], color=COLOURS[0]), fmt="{:.0f}")
        delay.set(title="Hours until it is heard, median", xlabel="Closeness of the target's tie")
        steps, width = range(max(map(max, hops.values())) + 1), 0.8 / len(hops)
        for place, (sort, furthest) in enumerate(hops.items()):
            counts, shift = Counter(furthest), (place - (len(hops) - 1) / 2) * width
            shares = [counts[step] / len(furthest) for step in steps]
            reach.bar([step + shift for step in steps], shares, width, label=sort, color=COLOURS[place])
        reach.set(title="Share of rumours", xlabel="Hops to the furthest hearer", xticks=steps)
        reach.legend(frameon=False)
        for axes in (chance, reach):
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        for axes in (chance, delay):
            axes.tick_params(axis="x", labelsize=8)
        for axes in (chance, delay, reach):
            axes.spines[["top", "right"]].set_visible(False)
        figure.savefig(path, metadata={"Date": None})
