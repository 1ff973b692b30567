"""Review of boxes: right, false and missed ones over the photo, and verdicts on them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from edgestudio.core.messages import InputError
from edgestudio.evaluation.boxes.review import SeenBox
from edgestudio.render.boxes import object_layers
from edgestudio.report.boxes.pictures import box_photo
from edgestudio.workspace.mode import Mode
from edgestudio.workspace.review.mode import REVIEWED
from edgestudio.workspace.scenes.builder import SceneBuilder
from edgestudio.workspace.scenes.open_image import OpenImage
from edgestudio.workspace.scenes.scene import Inspection, Scene


def _scenes(builder: SceneBuilder) -> Iterator[Inspection]:
    request, opened = builder.request.boxes, builder.opened
    if request is None:
        yield replace(builder.bare(), is_complete=True)
        return

    def fitted() -> OpenImage:
        try:
            picture, shape = box_photo(request.evaluation, opened.name)
        except InputError as error:
            return replace(opened, problem=str(error))
        return replace(opened, picture=picture, shape=shape, can_edit=False)

    opened = builder.memo.get("fitted", (opened, request.read), fitted)

    def scene(title: str, boxes: Sequence[SeenBox]) -> Scene:
        tally = Counter(one.outcome for one in boxes)
        counts = [f"{tally[outcome]} {outcome}" for outcome in ("right", "false", "missed") if tally[outcome]]
        title = "  ·  ".join(filter(None, (title, ", ".join(counts))))
        return Scene(opened.picture, title=title, objects=object_layers(boxes, builder.options.palette))

    wrong = [one.region for one in request.own[1] if one.outcome in ("false", "missed")]
    yield Inspection(
        opened,
        scene(*request.own),
        scene(*request.other) if request.other else None,
        problem=opened.problem,
        is_complete=True,
        regions=tuple(sorted(wrong, key=lambda region: -region.size)),
    )


BOXES = Mode(
    name="boxes",
    title="Boxes",
    views=lambda project: {"errors": "Errors", "truth": "Truth", "photo": "Photo"},
    first_view=lambda has_truth, had_errors: "errors",
    scenes=_scenes,
    columns=lambda columns, view: columns.of_boxes,
    progress=REVIEWED,
    judges_runs=True,
)
