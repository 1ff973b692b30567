"""Which of a method's runs give the figures of single images, and what the window calls them."""

from edgestudio.evaluation.edges.results import RunResult
from edgestudio.workspace.screen import Screen


def selected_runs(screen: Screen) -> list[RunResult]:
    """The run on screen, and one of each further split. Of granularities, each is the oracle's choice."""
    if not (screen.method and screen.result) or screen.result.is_out_of_contest:
        return []
    return [screen.method.oracle_of(run) or run for run in screen.method.across_splits(screen.result)]


def compared_runs(screen: Screen) -> list[RunResult]:
    """The run that is compared with, and one of each further split. It is empty if either side has no score."""
    if not (screen.other_method and screen.other) or why_not_compared(screen):
        return []
    return list(screen.other_method.across_splits(screen.other))


def why_not_compared(screen: Screen) -> str:
    return why_unscored(screen, screen.result) or why_unscored(screen, screen.other)


def why_unscored(screen: Screen, result: RunResult | None) -> str:
    """Says why the protocol gives the run no score, and is empty where it gives one."""
    if result is None or not result.is_out_of_contest:
        return ""
    name = screen.evaluation.run_title(result)
    return f"The edge maps of {name} are already thinned, so they have no score under this protocol."


def axis_titles(screen: Screen) -> tuple[str, str]:
    """Names the figures of `selected_runs` and of `compared_runs`."""
    titles = []
    for method, result in ((screen.method, screen.result), (screen.other_method, screen.other)):
        if not (method and result):
            titles.append("")
            continue
        step, seed, split, granularity = (
            result.run.spec.place if len(screen.evaluation.method_of(result).results) > 1 else ("",) * 4
        )
        is_oracle = result is screen.result and screen.oracle is not None
        split = "all splits" if len(method.across_splits(result)) > 1 else split
        parts = screen.evaluation.method_of(result).name, step, seed, split, "oracle" if is_oracle else granularity
        titles.append(", ".join(filter(None, parts)))
    return titles[0], titles[1]


def single_run_text(screen: Screen) -> str:
    """Names the one run that a panel shows. It is empty where that run is the whole of its method."""
    if screen.result is None or len(screen.evaluation.method_of(screen.result).results) == 1:
        return ""
    return f"One run: {screen.evaluation.run_title(screen.result)}"
