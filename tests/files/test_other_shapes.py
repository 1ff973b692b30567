"""Every shape of an annotation tool's file is read, named in a warning, or refused."""

import json

import numpy as np
import pytest

from edgestudio.core.geometry.shapes import DrawnShape, box_corners, shapes_mask
from edgestudio.core.messages import InputError
from edgestudio.files.origins import Part
from edgestudio.files.truth import TruthReading, read_truth
from tests.support.samples import save

SIZE, TRIANGLE = (120, 160), [5, 5, 30, 5, 9, 20]
TASK = {"id": 1, "data": {"image": "/data/upload/a1.jpg"}}
REGION = {"from_name": "label", "to_name": "image", "type": "polygonlabels", "value": {"points": [[1, 2]]}}
LABEL_STUDIO = [
    [TASK | {"annotations": [{"result": [REGION]}]}],
    {"task": TASK, "result": [REGION]},
    [{"image": "a1.jpg", "label": [REGION["value"]], "annotator": 1, "annotation_id": 1, "lead_time": 2.5}],
]


def coco(path, *annotations):
    image = {"id": 1, "file_name": "a.jpg", "height": 120, "width": 160}
    annotations = [{"image_id": 1} | annotation for annotation in ({"segmentation": [TRIANGLE]}, *annotations)]
    path.write_text(json.dumps({"images": [image], "annotations": annotations}))
    return path


def labelme(path, kind, points):
    shapes = [{"shape_type": kind, "points": points}, {"shape_type": "line", "points": [[5, 5], [30, 5]]}]
    path.write_text(json.dumps({"imageHeight": 120, "imageWidth": 160, "shapes": shapes}))
    return path


def cvat(path, shapes):
    box = '<box label="car" xtl="5" ytl="5" xbr="30" ybr="20"><attribute name="score">1</attribute></box>'
    path.write_text(f'<annotations><image name="a.jpg" width="160" height="120">{box}{shapes}</image></annotations>')
    return path


@pytest.mark.parametrize("reading", [TruthReading(), TruthReading(fills_shapes=True), TruthReading(regions=True)])
@pytest.mark.parametrize("lacking", [{}, {"segmentation": []}, {"segmentation": [[]]}, {"segmentation": None}])
def test_a_coco_box_among_polygons_is_the_polygon_of_its_corners(tmp_path, lacking, reading):
    left, top, width, height = np.random.default_rng(len(str(lacking))).uniform(30, 55, 4).tolist()
    corners = box_corners(left, top, left + width, top + height).ravel().tolist()
    (box,) = read_truth(
        Part(coco(tmp_path / "b.json", {"bbox": [left, top, width, height]} | lacking), "a.jpg"), reading
    )
    (polygon,) = read_truth(Part(coco(tmp_path / "p.json", {"segmentation": [corners]}), "a.jpg"), reading)
    assert np.array_equal(box.edges, polygon.edges) and box.findings - polygon.findings == {"box-outlines"}


def test_a_coco_box_from_cvat_keeps_its_rotation(tmp_path):
    turned = coco(tmp_path / "t.json", {"bbox": [40, 50, 60, 20], "attributes": {"rotation": 90}})
    upright = coco(tmp_path / "u.json", {"bbox": [60, 30, 20, 60]})
    assert np.array_equal(*(read_truth(Part(path, "a.jpg"))[0].edges for path in (turned, upright)))


@pytest.mark.parametrize("box", [[1, 2, 3], [1, 2, 3, None], [1, 2, 3, 4, 5], "wide", 7])
def test_a_damaged_coco_box_is_refused(tmp_path, box):
    with pytest.raises(InputError, match=r"b\.json"):
        read_truth(Part(coco(tmp_path / "b.json", {"bbox": box}), "a.jpg"))


@pytest.mark.parametrize("kind", ["rotation", "quadrilateral", "oriented_rectangle"])
def test_four_corners_are_a_polygon(tmp_path, kind):
    corners = np.array([[70, 30], [120, 60], [90, 100], [40, 70]]) + np.random.default_rng(len(kind)).normal(
        size=(4, 2)
    )
    (truth,) = read_truth(labelme(tmp_path / "a.json", kind, corners.tolist()))
    assert np.array_equal(truth.edges[10:], shapes_mask([DrawnShape("polygon", "", corners)], SIZE, False)[10:])


@pytest.mark.parametrize(
    "write",
    [
        lambda folder: labelme(folder / "a.json", "point", [[9, 9]]),
        lambda folder: labelme(folder / "a.json", "points", [[9, 9], [20, 9]]),
        lambda folder: cvat(folder / "all.xml", '<points points="9,9"/>'),
        lambda folder: cvat(folder / "all.xml", '<skeleton><points points="9,9"/></skeleton>'),
        lambda folder: coco(folder / "all.json", {"keypoints": [9, 9, 2], "bbox": [0, 0, 0, 0]}),
        lambda folder: coco(folder / "all.json", {}),
    ],
)
def test_a_shape_without_an_edge_gives_a_warning(cli, tmp_path, write):
    prediction = save(tmp_path / "maps/a.png", np.eye(*SIZE, dtype=np.uint8) * 255)
    assert "skipped-shapes" in cli.run(write(tmp_path), prediction, "--nms", "none")["codes"]


def test_a_polygon_among_scored_boxes_gives_a_warning_and_a_tag_does_not(cli, tmp_path):
    truth = cvat(tmp_path / "truth.xml", '<polygon label="car" points="1,1;9,1;9,9"/>')
    found = cvat(tmp_path / "found.xml", '<tag label="day"/>')
    (note,) = cli.json("boxes", "--gt", truth, "--pred", found)["notes"]
    assert note["code"] == "skipped-shapes" and "truth.xml (polygon)" in note["message"]


@pytest.mark.parametrize("document", LABEL_STUDIO)
def test_label_studios_json_points_to_its_coco_export(cli, sample, document):
    (file := sample.images / "project-1.json").write_text(json.dumps(document))
    for command, gt in (("evaluate", file), ("evaluate", sample.images), ("boxes", file)):
        assert "In Label Studio, choose Export and then COCO" in cli.refusal(command, "--gt", gt, "--pred", sample.good)
