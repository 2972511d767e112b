"""Paper 1's histograms (Figure 3) and scatter (Figure 1), as PNG files."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from detector_app.files import write_atomically, writing
from detector_app.lab.evaluation.cases import arrays
from detector_app.lab.evaluation.methods import Evaluated

# In English only: Matplotlib brings no Korean font.
_SERIES = ((False, "People", "#0072b2", "o"), (True, "Models", "#d55e00", "^"))
_COLUMNS, _BINS = 4, 24


def write_plots(folder: Path, results: Sequence[Evaluated], language: str) -> Iterator[Path]:
    """With no rewrites, the scatter has the verdict in SimLLM's place."""
    by_method = {result.method: result for result in results}
    across, up = by_method.get("tocsin"), by_method.get("simllm") or by_method.get("verdict")
    if results:
        yield _saved(histograms(results), folder / f"{language}-histograms.png")
    if across and up:
        yield _saved(scatter(across, up), folder / f"{language}-scatter.png")


def histograms(results: Sequence[Evaluated]) -> Figure:
    columns, rows = min(len(results), _COLUMNS), -(-len(results) // _COLUMNS)
    figure = Figure((max(3.4 * columns, 6), 2.6 * rows + 0.8), layout="constrained")
    for number, result in enumerate(results, 1):
        _histogram(figure.add_subplot(rows, columns, number), result)
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    figure.supxlabel("Score (higher is more machine-like)")
    figure.supylabel("Density")
    return figure


def scatter(across: Evaluated, up: Evaluated) -> Figure:
    figure = Figure((6.4, 5.2), layout="constrained")
    axes = figure.add_subplot(xlabel=f"{across.method} score", ylabel=f"{up.method} score")
    cases = [case for case in across.scored.scores if case in up.scored.scores]
    (x, is_llm), (y, _) = (arrays(result.scored.scores, cases) for result in (across, up))
    for side, label, colour, marker in _SERIES:
        axes.scatter(x[is_llm == side], y[is_llm == side], 22, colour, marker=marker, alpha=0.6, label=label)
    axes.axvline(across.scored.threshold, color="black", linestyle="--", linewidth=1, label="Thresholds")
    axes.axhline(up.scored.threshold, color="black", linestyle="--", linewidth=1)
    axes.set_title(f"{len(cases)} texts; higher is more machine-like")
    figure.legend(loc="outside lower center", ncols=3)
    return figure


def _histogram(axes: Axes, result: Evaluated) -> None:
    scores, is_llm = arrays(result.scored.scores, result.scored.scores)
    edges = np.histogram_bin_edges(scores, _BINS).tolist()
    for side, label, colour, _ in _SERIES:
        axes.hist(scores[is_llm == side], edges, density=True, color=colour, alpha=0.55, label=label)
    axes.axvline(result.scored.threshold, color="black", linestyle="--", linewidth=1, label="Threshold")
    axes.set_title(f"{result.method}\n{len(scores)} texts; held-out AUC {result.figures.auc:.3f}", fontsize=10)


def _saved(figure: Figure, path: Path) -> Path:
    figure.savefig(picture := io.BytesIO(), format="png", dpi=110)
    with writing(path):
        write_atomically(path, picture.getvalue())
    return path
