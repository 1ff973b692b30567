"""The manual names only files, functions and pages that exist."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_architecture_names_files_and_functions_that_exist():
    text, package = (ROOT / "docs/architecture.md").read_text("utf-8"), ROOT / "edgestudio"
    assert [file for file in re.findall(r"`([\w/]+\.py)`", text) if not any(package.rglob(file))] == []
    named = re.findall(r"`(\w+)` in `([\w/]+\.py)`", text)
    assert named
    for name, file in named:
        assert re.search(rf"^(def |class )?{name}\b", (package / file).read_text("utf-8"), re.MULTILINE), name
