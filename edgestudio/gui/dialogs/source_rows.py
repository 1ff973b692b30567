"""The rows of the data dialog: a role and a path each."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from edgestudio.core.messages import InputError
from edgestudio.core.options import absolute, options_of
from edgestudio.files.discovery.guessing import run_source
from edgestudio.gui.dialogs import choosers
from edgestudio.gui.widgets.basic import button, column, row
from edgestudio.gui.widgets.fields import Choice
from edgestudio.project.given_paths import default_name
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.runs.map_files import MapFiles
from edgestudio.project.runs.model_file import ModelFile, source_at
from edgestudio.project.runs.patterns import default_names, grouping_patterns, with_only_patterns
from edgestudio.project.runs.run import RunSource, RunSpec

_TITLES = {name: declared.title for name, declared in options_of(DataSpec).items()}
_DATA_ROLES = ("images", "gt", "mask", "keep")
ROLES = {role: _TITLES[role] for role in _DATA_ROLES} | {"run": "Model or its output", "runs": "Many runs"}
_FIELDS_HINT = (
    "Folders that differ only in {seed}, {step}, {split} or {granularity}\n"
    "are one method, as in runs/{name}_seed{seed}."
)


class SourceRow(QWidget):
    changed = Signal()

    def __init__(self, role: str, path: str, run: RunSpec | None) -> None:
        super().__init__()
        self.run = run
        self.role = Choice(lambda _: self._changed(), ROLES)
        self.role.choose(role)
        self.path = QLineEdit(path)
        self.path.setClearButtonEnabled(True)
        self.path.setAcceptDrops(False)
        self.name = QLineEdit(run.name if run else "", placeholderText="Name")
        self.name.setFixedWidth(120)
        for field in (self.path, self.name):
            field.textChanged.connect(self._changed)
        browse = [button("Folder…", lambda: self._take(choosers.folder(self, ROLES[self.role.value])))]
        browse.append(button("File…", lambda: self._take(choosers.file(self, ROLES[self.role.value]))))
        self.setLayout(row(self.role, self.path, self.name, *browse, spacing=4))
        self._changed()

    @property
    def source(self) -> str:
        """A path that was copied from a file manager or a shell may come in quotes."""
        text = self.path.text().strip().strip("\"'")
        return absolute(text) if text.strip() else ""

    def _take(self, path: object) -> None:
        if path:
            self.path.setText(str(path))

    def _changed(self) -> None:
        self.name.setVisible(self.role.value == "run")
        example = (
            "exp/{name}/seed{seed}/epoch_{step}, out/split{split} or out/{granularity}"
            if self.role.value == "runs"
            else "out/*_fuse.png"
        )
        self.path.setPlaceholderText(f"A folder, a file or a pattern such as {example}")
        self.path.setToolTip(_FIELDS_HINT if self.role.value == "runs" else "")
        self.changed.emit()


class SourceRows(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[SourceRow] = []
        self._layout = column(spacing=4)
        self.setLayout(self._layout)

    def show_project(self, project: Project) -> None:
        for old in self.rows:
            old.hide()
            old.deleteLater()
        self.rows = []
        for role in _DATA_ROLES:
            if role in ("images", "gt") or getattr(project.data, role):
                self.add(role, getattr(project.data, role) or "")
        for run in project.runs:
            if _has_row(run):
                self.add("run", run.source.text, run)
        for pattern in project.run_patterns:
            self.add("runs", pattern)
        self.add("run")

    def add(self, role: str, path: str = "", run: RunSpec | None = None) -> None:
        self.rows.append(added := SourceRow(role, path, run))
        added.changed.connect(self.changed)
        self._layout.addWidget(added)

    def take(self, role: str, path: str) -> None:
        """Fills the role's empty row, or else adds one."""
        if any(line.source == absolute(path) and line.role.value == role for line in self.rows):
            return
        vacant = next((line for line in self.rows if line.role.value == role and not line.source), None)
        if vacant:
            vacant.path.setText(path)
        else:
            self.add(role, path)
            self.changed.emit()
        for pattern in grouping_patterns(absolute(path)) if role == "runs" else ():
            self.take(role, pattern)

    def applied_to(self, project: Project) -> Project:
        filled = [line for line in self.rows if line.source]
        paths = {role: [line.source for line in filled if line.role.value == role] for role in ROLES}
        if repeated := [ROLES[role] for role, given in paths.items() if len(given) > 1 and role not in ("run", "runs")]:
            raise InputError(f"Two rows are marked as {repeated[0]}. Give one another role, or clear it.")
        images, gt, mask, keep = (next(iter(paths[role]), None) for role in _DATA_ROLES)
        project = replace(project, data=replace(project.data, images=images, gt=gt, mask=mask, keep=keep))
        rows = [line for line in filled if line.role.value == "run"]
        for run in project.runs:
            if _has_row(run) and all(line.run is not run for line in rows):
                project = project.without_run(run.id)
        project = with_only_patterns(project, [pattern for source in paths["runs"] for pattern in _patterns(source)])
        usual_names = Counter(default_name(line.source) for line in rows)
        for line, telling in zip(rows, default_names([line.source for line in rows]), strict=True):
            name = line.name.text().strip()
            is_unclear = line.run and name == line.run.name == default_name(line.source) and usual_names[name] > 1
            name = telling if is_unclear or not name else name
            source: RunSource = source_at(line.source)
            if line.run:
                is_alike = type(source.options) is type(line.run.source.options)
                source = replace(source, options=line.run.source.options) if is_alike else source
                project = project.with_run_changed(replace(line.run, name=name, source=source))
            else:
                project = project.with_runs(RunSpec(name, source))
        return project


def _has_row(run: RunSpec) -> bool:
    return isinstance(run.source, MapFiles | ModelFile) and run.family is None


def _patterns(source: str) -> list[str]:
    if not Path(source).is_dir():
        return [source]
    pattern = run_source(Path(source))[1]
    return [pattern, *grouping_patterns(pattern)]
