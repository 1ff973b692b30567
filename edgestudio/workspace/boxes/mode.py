"""Review of boxes: true positives, false positives and false negatives over the photo, and verdicts on them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from edgestudio.core.memo import Identity
from edgestudio.core.messages import InputError
from edgestudio.evaluation.boxes.review import SeenBox
from edgestudio.project.model import Project
from edgestudio.project.runs.run import Run
from edgestudio.render.boxes import object_layers
from edgestudio.report.boxes.pictures import box_photo
from edgestudio.workspace.boxes.view import BoxChoices, BoxRequest, box_view
from edgestudio.workspace.mode import Mode
from edgestudio.workspace.scenes.builder import SceneBuilder
from edgestudio.workspace.scenes.open_image import OpenImage
from edgestudio.workspace.scenes.scene import Inspection, Scene
from edgestudio.workspace.screen import Screen
from edgestudio.workspace.table.columns import Column, Columns
from edgestudio.workspace.view import ViewState

_OUTCOMES = {"right": "TP", "false": "FP", "missed": "FN"}


class Boxes(Mode):
    name, title, view_type, judges_runs = "boxes", "Boxes", BoxChoices, True

    def applies_to(self, project: Project) -> bool:
        return project.boxes is not None

    def views(self, project: Project) -> dict[str, str]:
        return {"errors": "Errors", "truth": "Ground truth", "photo": "Photo"}

    def settled(self, screen: Screen) -> ViewState:
        """The filter by a kind of error or by a cell follows the run, the score and the IoU."""
        view, boxes = screen.view, box_view(screen)
        if not (view.slice_filter and boxes and boxes.result):
            return view
        wanted = view.kind, view.of(BoxChoices).cell
        only = screen.memo.get("filter of boxes", (Identity(boxes), wanted), lambda: boxes.images_with(*wanted))
        return view if only == view.slice_filter else replace(view, slice_filter=only)

    def runs_on_screen(self, screen: Screen) -> tuple[Run | None, Run | None]:
        boxes = box_view(screen)
        return boxes.run.run if boxes and boxes.run else None, boxes.other.run if boxes and boxes.other else None

    def request(self, screen: Screen, image: str) -> BoxRequest | None:
        return boxes.request(image, screen.view) if (boxes := box_view(screen)) else None

    def scenes(self, builder: SceneBuilder) -> Iterator[Inspection]:
        request, opened = builder.request.of_mode, builder.opened
        if request is None:
            yield replace(builder.bare(), is_complete=True)
            return

        def fitted() -> OpenImage:
            try:
                picture, shape = box_photo(request.evaluation, opened.name)
            except InputError as error:
                return replace(opened, problem=str(error))
            return replace(opened, picture=picture, shape=shape, can_edit=False)

        opened = builder.memo.get("fitted", (opened, request.paired), fitted)

        def scene(title: str, boxes: Sequence[SeenBox]) -> Scene:
            tally = Counter(box.outcome for box in boxes)
            counts = [f"{tally[outcome]} {short}" for outcome, short in _OUTCOMES.items() if tally[outcome]]
            title = "  ·  ".join(filter(None, (title, ", ".join(counts))))
            return Scene(opened.picture, title=title, objects=object_layers(boxes, builder.options.palette))

        wrong = [box.region for box in request.selected[1] if box.outcome in ("false", "missed")]
        yield Inspection(
            opened,
            scene(*request.selected),
            scene(*request.other) if request.other else None,
            problem=opened.problem,
            is_complete=True,
            regions=tuple(sorted(wrong, key=lambda region: -region.size)),
        )

    def columns(self, screen: Screen, columns: Columns) -> list[Column]:
        return boxes.columns if (boxes := box_view(screen)) else []
