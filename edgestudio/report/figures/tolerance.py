"""A score against the tolerance, which shows how closely each method places its edges."""

from dataclasses import replace

import numpy as np

from edgestudio.core.messages import InputError, Remedy
from edgestudio.core.side_by_side import along_tolerance
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.render.colours import method_colour
from edgestudio.report.figures.charts import Chart, Curve


def tolerance_chart(evaluation: EdgeEvaluation, measure: str = "ods") -> Chart:
    """Each method is one curve, with a band of one standard deviation. Its legend has its score where it is shown."""
    scored = {under.protocol: under for under in evaluation.side_by_side}
    protocols = along_tolerance(list(scored), evaluation.protocol)
    if not protocols:
        raise InputError("This plot needs scores at two or more tolerances.", Remedy("Add tolerances", "tolerance"))
    shown = scored[evaluation.protocol if evaluation.protocol in protocols else protocols[-1]]
    tolerances, curves = np.array([protocol.tolerance for protocol in protocols]), []
    for method in shown.ranked_methods:
        alike = [scored[protocol].ranked_method(method.key) for protocol in protocols]
        values = [other.score(measure) if other else None for other in alike]
        if (score := method.score(measure)) is not None and None not in values:
            mean, std = np.array(values), np.array([other.std(measure) or 0 for other in alike if other])
            curve = Curve(method.key, method.title, method_colour(method), tolerances, mean, score, has_markers=True)
            spread = np.array([mean - std, mean + std]) if std.any() else None
            curves.append(replace(curve, shown=not shown.is_hidden(method), spread=spread, is_ours=method.spec.ours))
    base = shown.protocol.tolerance_base.replace("-", " ")
    title = "Tolerance in pixels" if base == "pixels" else f"Tolerance, as a share of the {base}"
    footer = f"{shown.data_text}. The legend has the scores under {shown.protocol_text}."
    return Chart(sorted(curves, key=lambda curve: -curve.score), title, measure.upper(), footer, measure.upper())
