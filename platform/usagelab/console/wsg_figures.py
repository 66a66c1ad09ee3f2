"""The pictures of a word sense generation run."""

import numpy as np
from matplotlib.figure import Figure

from modeling.wsg.results import TITLES, Results
from modeling.wsg.settings import MODELS
from usagelab.console.figures import BLUE, GREY, ORANGE
from usagelab.console.training_figures import draw_curve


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
        draw_curve(curve, above, below, "Development MRR (%)" if stage in MODELS else "Held-out loss")
        above.set_title(TITLES[stage])
    return figure
