"""The frozen application leaves modules out, and a late import would miss one only when its feature is used."""

import ast
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def left_out():
    spec = ast.parse((ROOT / "packaging/edgestudio.spec").read_text("utf-8"))
    values = {ast.unparse(node.targets[0]): node.value for node in spec.body if isinstance(node, ast.Assign)}
    return eval(ast.unparse(values["UNUSED_MODULES"]))


def test_the_source_imports_no_part_of_scipy_or_scikit_image_that_the_frozen_application_leaves_out():
    imports = {
        ast.unparse(node)
        for path in (ROOT / "edgestudio").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith(("scipy", "skimage"))
    }
    program = "\n".join([f"import sys; sys.modules.update(dict.fromkeys({left_out()}))", *sorted(imports)])
    outcome = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert imports and outcome.returncode == 0, outcome.stderr
