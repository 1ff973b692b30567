"""The commands that first ask for a file or a folder."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox, QWidget

from edgestudio.core.options import absolute
from edgestudio.files.discovery.guessing import guess_roles, run_source
from edgestudio.files.fingerprints import MODEL_SUFFIXES
from edgestudio.files.writing import file_name
from edgestudio.gui.dialogs import choosers
from edgestudio.gui.dialogs.data import DataDialog
from edgestudio.gui.dialogs.export.dialog import show_export_dialog
from edgestudio.gui.dialogs.run_settings import ModelInputDialog
from edgestudio.gui.widgets.painting import png_of, to_qimage
from edgestudio.project.inputs import relocated
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.storage.bundle import is_bundle
from edgestudio.project.storage.project_file import EXTENSION
from edgestudio.report.export import Target
from edgestudio.report.kinds import FORMS
from edgestudio.workspace.commands import exports, imports, models, verdicts
from edgestudio.workspace.commands.opening import open_bundle, start_project
from edgestudio.workspace.workspace import Workspace

_PROJECTS = f"EdgeStudio projects and bundles (*{EXTENSION} *.zip);;All files (*)"


def open_data(workspace: Workspace, parent: QWidget) -> DataDialog:
    dialog = DataDialog(workspace, Project(), partial(start_project, workspace), parent, "Open")
    dialog.open()
    return dialog


def edit_data(workspace: Workspace, parent: QWidget) -> DataDialog:
    def apply(chosen: Project) -> None:
        project = replace(
            workspace.project.with_data(chosen.data),
            runs=chosen.runs,
            former_runs=chosen.former_runs,
            run_patterns=chosen.run_patterns,
            baseline=chosen.baseline,
            hidden_runs=chosen.hidden_runs,
            protocol=chosen.protocol,
            boxes=chosen.boxes,
        )
        workspace.edit(project, "Edit data")

    dialog = DataDialog(workspace, workspace.project, apply, parent, "Apply")
    dialog.open()
    return dialog


def add_runs(workspace: Workspace, parent: QWidget) -> None:
    """Adds runs from a folder of edge maps, or from a folder of such folders."""
    if folder := choosers.folder(parent, "A folder of edge maps, or of runs"):
        edit_data(workspace, parent).take([run_source(folder)])


def import_tags(workspace: Workspace, parent: QWidget) -> None:
    if path := choosers.file(parent, "Import tags", "CSV (*.csv *.tsv *.txt)"):
        verdicts.import_tags(workspace, path)


def take_dropped(workspace: Workspace, parent: QWidget, paths: list[Path]) -> None:
    """What fits beside the open data is added to it. Anything else begins a new project."""
    if paths[0].suffix.lower() in (EXTENSION, ".zip"):
        open_file(workspace, parent, paths[0])
    elif all(path.suffix.lower() in MODEL_SUFFIXES for path in paths):
        for path in paths:
            add_model(workspace, parent, path)
    elif all(path.name.endswith(("_bdry.txt", "_thr.txt")) for path in paths):
        import_curves(workspace, parent, paths)
    elif paths[0].suffix.lower() == ".csv" and workspace.has_images:
        verdicts.import_tags(workspace, paths[0])
    elif (roles := guess_roles(paths)) == [("images", str(paths[0]))] and paths[0].is_file():
        start_project(workspace, Project(DataSpec(images=absolute(paths[0]))))
    else:
        data = workspace.project.data
        fits = not workspace.project.is_empty and all(
            role in ("run", "runs") or not getattr(data, role) for role, _ in roles
        )
        (edit_data if fits else open_data)(workspace, parent).take(roles)


def open_project(workspace: Workspace, parent: QWidget) -> None:
    if path := choosers.file(parent, "Open a project", _PROJECTS):
        open_file(workspace, parent, path)


def open_file(
    workspace: Workspace, parent: QWidget, path: Path, adjust: Callable[[Project], Project] | None = None
) -> None:
    if not is_bundle(path):
        workspace.document.open(path)
    elif folder := choosers.new_folder(parent, f"Choose where the project of {path.name} is to live"):
        open_bundle(workspace, path, folder, adjust)


def save(workspace: Workspace, parent: QWidget) -> None:
    if not workspace.document.is_named:
        save_as(workspace, parent)
    elif workspace.document.flush():
        workspace.said.emit(f"Saved {workspace.document.path}")


def save_as(workspace: Workspace, parent: QWidget) -> None:
    document = workspace.document
    stem = document.title if document.is_named else "project"
    if path := choosers.new_file(parent, "Save the project", stem, (EXTENSION,)):
        document.save_as(path)
        workspace.said.emit(f"Saved {path}")


def may_close(workspace: Workspace, parent: QWidget) -> bool:
    if workspace.document.flush() or not workspace.project.holds_work:
        return True
    answer = QMessageBox.StandardButton
    question = "Your latest work cannot be written to its file. Save it in another place?"
    chosen = QMessageBox.warning(parent, "Not saved", question, answer.Save | answer.Discard | answer.Cancel)
    if chosen == answer.Save:
        save_as(workspace, parent)
    elif chosen == answer.Discard:
        workspace.document.abandon()
    return workspace.document.is_saved


def locate(workspace: Workspace, parent: QWidget, lost: str) -> None:
    is_file = Path(lost).suffix[1:].isalpha() and "*" not in lost
    if path := (choosers.file if is_file else choosers.folder)(parent, f"Where is {Path(lost).name} now?"):
        workspace.edit(relocated(workspace.project, lost, absolute(path)), "Locate data")


def export_results(workspace: Workspace, parent: QWidget, form: str) -> None:
    if suffixes := FORMS[form].suffixes:
        path = choosers.new_file(parent, "Export", "scores" if form == "json" else form, suffixes)
    else:
        path = choosers.new_folder(parent, "Export into")
    if path:
        exports.export_results(workspace, Target(form, Path(absolute(path))))


def export_agreement(workspace: Workspace, parent: QWidget) -> None:
    if path := choosers.new_file(parent, "Export the agreement", "agreement", (".csv",)):
        exports.export_agreement(workspace, path)


def export_edges(workspace: Workspace, parent: QWidget) -> None:
    if folder := choosers.new_folder(parent, f"Export the edges of {exports.edges_on_screen(workspace.shown)}"):
        exports.export_edges(workspace, folder)


def export_view(workspace: Workspace, parent: QWidget) -> None:
    stem = file_name(f"{workspace.view.image}-{workspace.view.shows}")
    if path := choosers.new_file(parent, "Export the view", stem, (".png",)):
        exports.export_view(workspace, path)


def export_screen(workspace: Workspace, centre: QWidget) -> None:
    png = png_of(centre.grab())
    if path := choosers.new_file(centre, "Export the view", file_name(f"{workspace.view.image}-view"), (".png",)):
        exports.export_picture(workspace, path, png)


def export_bundle(workspace: Workspace, parent: QWidget, reviewed: bool) -> None:
    stem = workspace.document.title if workspace.document.is_named else "bundle"
    if path := choosers.new_file(parent, "Export a bundle", stem, (".zip",)):
        exports.export_bundle(workspace, path, reviewed)


def copy_view(workspace: Workspace) -> None:
    if (pixels := exports.view_pixels(workspace)) is not None:
        QGuiApplication.clipboard().setImage(to_qimage(pixels).copy())
        workspace.said.emit("The view is on the clipboard, at full resolution.")


def add_model(workspace: Workspace, parent: QWidget, path: Path | None = None) -> None:
    if path := path or choosers.file(parent, "Add a model", f"Models (*{' *'.join(MODEL_SUFFIXES)})"):
        run = models.checked_model(workspace, path)
        if not (models.taught_model(run) or workspace.project.data.gt):
            ModelInputDialog(workspace, run, parent).open()
        else:
            models.add_model(workspace, run)


def import_curves(workspace: Workspace, parent: QWidget, paths: list[Path] | None = None) -> None:
    """A project with no data has only the figure to show, so its export dialog opens after the import."""
    if paths := paths or choosers.files(parent, "Import published curves", "Benchmark files (*.txt)"):
        imports.import_curves(workspace, paths)
        if workspace.project.is_empty:
            show_export_dialog(workspace, parent, "figure")
