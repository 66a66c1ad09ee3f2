"""The pictures of a word sense generation run."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from modeling.wsg.results import TITLES, Results
from modeling.wsg.settings import MODELS
from usagelab.console.figures import BLUE, GREY, ORANGE


def mrr_bars(results: Results) -> Figure:
    figure = Figure((7.5, 3.6))
    axes = figure.subplots()
    for supervised, name, colour in [(False, "Unsupervised", GREY), (True, "Supervised", BLUE)]:
        scores = [results.before_and_after(model)[supervised] for model in MODELS]
        places = np.arange(len(MODELS)) + (0.19 if supervised else -0.19)
        axes.bar(places, [score.mrr for score in scores], 0.36, color=colour, label=name)
        lows, highs = np.array([(score.low, score.high) for score in scores], float).T
        axes.vlines(places, lows, highs, "black", lw=1)
    axes.axhline(results.chance, color=ORANGE, linestyle="--", label="Chance")
    axes.set_xticks(range(len(MODELS)), [TITLES[model] for model in MODELS])
    axes.set_ylabel(f"MRR-{results.candidates} (%)")
    axes.grid(axis="y")
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure


def loss_curves(results: Results) -> Figure:
    """A column for each stage: its training loss above, and its checks below."""
    figure = Figure((12, 4.6))
    columns = figure.subplots(2, len(results.curves), sharex="col").T
    for (stage, curve), (above, below) in zip(results.curves.items(), columns, strict=True):
        above.plot([point.step for point in curve], [point.loss for point in curve], color=BLUE)
        above.set(title=TITLES[stage], ylabel="Training loss")
        checks = np.array([(point.step, point.check) for point in curve if point.check is not None])
        below.plot(*checks.T, color=ORANGE, marker="o")
        below.set(xlabel="Step", ylabel="Development MRR (%)" if stage in MODELS else "Held-out loss")
        below.xaxis.set_major_locator(MaxNLocator(4, integer=True))
        above.grid()
        below.grid()
    return figure
