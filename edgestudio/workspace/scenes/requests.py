"""From what is on screen to what the inspector is asked to show."""

from dataclasses import replace

from edgestudio.evaluation.edges.methods import Method
from edgestudio.evaluation.edges.results import RunResult
from edgestudio.project.data.dataset import revised_truth
from edgestudio.render.colours import class_colour
from edgestudio.workspace.scenes.scene import ClassRequest, ImageRequest, RunRequest, SceneOptions
from edgestudio.workspace.screen import Screen
from edgestudio.workspace.view import Pane


def image_request(screen: Screen, files_version: int) -> ImageRequest | None:
    dataset, view, project = screen.dataset, screen.view, screen.project
    image = view.image
    if image is None or image not in dataset.truth:
        return None
    work = screen.work.on(image)
    return ImageRequest(
        scenes=screen.mode.scenes,
        draft=screen.mode.draft,
        of_mode=screen.mode.request(screen, image),
        truth=revised_truth(dataset.truth[image], work, project),
        photo=dataset.photos.get(image),
        files=dataset.attachment.images[image],
        drawings=work.drawings,
        project=replace(project, work={}, pinned=(), figures={}, methods={}, baseline=None, hidden_runs=()),
        options=SceneOptions(view.shows, view.palette, view.kind, view.match_lines, screen.editing),
        run=selected_request(screen, image),
        other=run_request(screen, _run_with(screen.other_method, screen.other, image), image),
        other_at_once=view.side_by_side or view.flipped,
        panes=tuple(_pane_request(screen, pane, image) for pane in screen.panes),
        files_version=files_version,
        classes=_class_requests(screen, image) if view.shows in ("classes", "class truth") else (),
    )


def selected_request(screen: Screen, image: str) -> RunRequest | None:
    result = _run_with(screen.method, screen.result, image)
    return _winner_request(screen, result, image) or run_request(screen, result, image)


def _run_with(method: Method | None, result: RunResult | None, image: str) -> RunResult | None:
    return method.run_with(image, result) if method and result else result


def run_request(screen: Screen, result: RunResult | None, image: str) -> RunRequest | None:
    if result is None or result.run.error or image not in result.run.maps or screen.mode.tunes_detector:
        return None
    if result.run.questions:  # its errors and its F would be those of one unchosen answer
        return None
    index, title = screen.threshold_index(result), screen.evaluation.run_title(result)
    has_figures = not result.is_out_of_contest
    return RunRequest(result.run.key, title, result.run.maps[image], result.protocol, index, has_figures)


def _winner_request(screen: Screen, result: RunResult | None, image: str) -> RunRequest | None:
    """Of a method's granularities, the canvas shows the map that wins for this image at this threshold."""
    method = screen.method
    if not (method and result and (oracle := method.oracle_of(result)) and image in oracle.by_image):
        return None
    index = screen.threshold_index(oracle)
    winner = method.winner(result, image, index)
    name = f"{method.name}: granularity {winner.run.spec.granularity} wins here"
    return RunRequest(winner.run.key, name, winner.run.maps[image], winner.protocol, index)


def _class_requests(screen: Screen, image: str) -> tuple[ClassRequest, ...]:
    """Each class is cut at its own ODS threshold, unless the user has set one."""
    result = _run_with(screen.method, screen.result, image)
    key = result.run.key if result else None
    requests = []
    for number, part in screen.whole.classes.items():
        run = run_request(screen, part.result(key), image)
        requests.append(ClassRequest(part.class_name, class_colour(number), part.dataset.truth[image], run))
    return tuple(requests)


def _pane_request(screen: Screen, pane: Pane, image: str) -> RunRequest | str:
    result = screen.evaluation.result(pane.run)
    if result is None:
        return pane.shows
    return run_request(screen, result, image) or f"{screen.evaluation.run_title(result)}: no edge map"
