import numpy as np
import pytest

from edgestudio.project.setups import PlotSetup
from edgestudio.report.figures.chart_figure import chart_figure
from edgestudio.report.figures.charts import Chart, Curve


@pytest.mark.parametrize("heights", [(1.0, 0.9), (0.95, 0.6), (0.5, 0.4)])
def test_the_inset_covers_no_curve_and_no_legend(heights):
    recall = np.linspace(0.02, 0.95, 200)
    curves = [Curve(f"{top}", f"Run {top}", "#000000", recall, top * (1 - 0.5 * recall**4), top) for top in heights]
    chart = Chart(curves, "Recall", "Precision", "", beta=1)
    (axes,) = chart_figure(chart, PlotSetup(3.25, 3.1, inset=((0.6, 0.8), (0.7, 0.9)))).drawn("rgba", 60)[1].axes
    frame = axes.child_axes[0].bbox
    assert not frame.overlaps(axes.get_legend().get_window_extent())
    assert not any(frame.count_contains(axes.transData.transform(np.c_[curve.x, curve.y])) for curve in curves)
