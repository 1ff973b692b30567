"""Generated boxes, written in each form."""

import json

import numpy as np

from tests.support.samples import save

NAMES = ["cat", "traffic light", "dog"]

SIZE = 200, 100


def generated():
    """By image, rows of class, left, top, width, height and, for detections, score."""
    random, truth, found = np.random.default_rng(0), {}, {}
    for image in ("3", "1", "2", "10"):
        truth[image] = [(int(random.integers(3)), 40 * place + 4, 10, 30, 50) for place in range(5)]
        found[image] = [
            (of, x + int(random.integers(16)), y, w, h, round(random.random(), 3))
            for of, x, y, w, h in truth[image][:4]
        ]
    return truth, found


def coco(boxes, first_class=1, has_tables=True, order=1):
    ids = {image: number for number, image in enumerate(list(boxes)[::order], 1)}
    rows = [
        {"image_id": ids[image], "category_id": of + first_class, "bbox": rest[:4]}
        | dict(zip(["score"], rest[4:], strict=False))
        for image, own in boxes.items()
        for of, *rest in own
    ]
    images = [
        {"id": ids[image], "file_name": f"val/{image}.png", "width": SIZE[0], "height": SIZE[1]} for image in boxes
    ]
    classes = [{"id": number, "name": name} for number, name in enumerate(NAMES, first_class)]
    return {"images": images, "categories": classes, "annotations": rows} if has_tables else rows


def write(root, form, boxes):
    root.mkdir(parents=True, exist_ok=True)
    if form == "coco":
        (root / "boxes.json").write_text(json.dumps(coco(boxes, *((0, True, -1) if len(boxes["1"][0]) > 5 else ()))))
        return root / "boxes.json"
    elements = []
    for image, rows in boxes.items():
        lines = [
            {
                "text": f"{NAMES[of]} {' '.join(map(str, score))} {x} {y} {x + w - 1} {y + h - 1}",
                "yolo": f"{of} {(x + w / 2) / 200} {(y + h / 2) / 100} {w / 200} {h / 100} {' '.join(map(str, score))}",
                "voc": f"<object><name>{NAMES[of]}</name><bndbox><xmin>{x}</xmin><ymin>{y}</ymin>"
                f"<xmax>{x + w - 1}</xmax><ymax>{y + h - 1}</ymax></bndbox><part><name>head</name></part></object>",
                "cvat": f'<box label="{NAMES[of]}" xtl="{x}" ytl="{y}" xbr="{x + w}" ybr="{y + h}"/>',
            }[form]
            for of, x, y, w, h, *score in rows
        ]
        if form == "cvat":
            elements.append(f'<image name="{image}.png" width="200" height="100">{"".join(lines)}</image>')
        elif form == "voc":
            (root / f"{image}.xml").write_text(f"<annotation>{''.join(lines)}</annotation>")
        else:
            (root / f"{image}.txt").write_text("\ufeff" + "\r\n".join(lines) + "\r\n\r\n", "utf-8")
    if form == "yolo":
        (root.parent / "data.yaml").write_text("names:\n" + "".join(f"  {i}: {name}\n" for i, name in enumerate(NAMES)))
    if form == "cvat":
        (root / "all.xml").write_text(f"<annotations>{''.join(elements)}</annotations>")
    return root / "all.xml" if form == "cvat" else root


def write_photos(root):
    for image in generated()[0]:
        save(root / f"{image}.png", np.full((100, 200, 3), 90, np.uint8))
    return root
