"""Each front end words a remedy for itself."""

import ast
import re
from pathlib import Path

import pytest

import edgestudio


def test_python_is_told_keywords_and_the_command_line_flags(cli, sample):
    (sample.good / "a1.png").unlink()
    with pytest.raises(edgestudio.InputError, match=r"To score the rest, use allow_missing=True\.$"):
        edgestudio.evaluate(sample.gt, sample.good)
    assert "To score the rest, use --allow-missing." in cli.refusal(
        "evaluate", "--gt", sample.gt, "--pred", sample.good
    )


def test_a_note_names_the_keyword_that_answers_it(sample):
    inverted = {image: 255 - scene.good for image, scene in sample.scenes.items()}
    (note,) = edgestudio.evaluate(sample.gt, inverted).notes
    assert note.message.endswith("To keep them as saved, use polarity='bright'.")


def test_no_message_below_the_front_ends_spells_a_flag():
    package, spelling = Path(edgestudio.__file__).parent, []
    for path in package.rglob("*.py"):
        if path.relative_to(package).parts[0] not in ("cli", "demo", "__init__.py") and path.name != "flags.py":
            texts = [node.value for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Constant)]
            spelling += [text for text in texts if isinstance(text, str) and re.search(r"(^|\s)--[a-z]", text)]
    assert spelling == []
