"""A run whose map is the mean of other runs' maps, taken before NMS."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from edgestudio.core.messages import InputError, examples
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.model import Project
from edgestudio.project.runs.classes import joined
from edgestudio.project.runs.maps import AveragedMap, MapSource
from edgestudio.project.runs.run import Run, RunSource, RunSpec


@dataclass(frozen=True)
class Average(RunSource):
    argument: ClassVar[str] = "average"

    members: tuple[str, ...]  # the ids of the runs

    @property
    def text(self) -> str:
        return ",".join(self.members)

    def with_paths(self, move: Callable[[str], str]) -> Self:
        return self

    def paired(self, spec: RunSpec, dataset: Dataset, project: Project) -> list[Run]:
        return [averaged(Run(spec.name, spec), [_member(spec, run_id, dataset, project) for run_id in self.members])]


def with_average(project: Project, name: str, members: Sequence[str]) -> Project:
    """Adds the mean of the runs with those names or ids."""
    ids = {run.id: run.id for run in project.runs} | {run.name: run.id for run in project.runs}
    if unknown := [member for member in members if member not in ids]:
        known = examples([run.name for run in project.runs], 12)
        raise InputError(f"No run is called {unknown[0]}, so it cannot be averaged. The runs are {known}.")
    if len({ids[member] for member in members}) < 2:
        raise InputError("An average needs two different runs or more, as in rgb-hha=rgb,hha.")
    source = Average(tuple(ids[member] for member in members))
    return project.with_runs(RunSpec(name or f"mean of {', '.join(members)}", source))


def with_average_text(project: Project, text: str) -> Project:
    """Reads `NAME=RUN,RUN`. A run's own name may hold commas."""
    known = {word for run in project.runs for word in (run.id, run.name)}
    name, _, listed = text.partition("=") if "=" in text else ("", "", text)
    pieces, members = listed.split(","), []
    while pieces:
        count = next((count for count in range(len(pieces), 1, -1) if ",".join(pieces[:count]).strip() in known), 1)
        members.append(",".join(pieces[:count]).strip())
        pieces = pieces[count:]
    return with_average(project, name.strip(), members)


def averaged(run: Run, members: Sequence[Run]) -> Run:
    """The run with the mean of these runs' maps, on the images that all of them have."""

    def mean_of(parts: Sequence[Run]) -> Run:
        images = [image for image in parts[0].maps if all(image in part.maps for part in parts)]
        if not images:
            raise InputError(f"The runs that {run.name} averages have no image in common.")
        maps: dict[str, MapSource] = {image: AveragedMap(tuple(part.maps[image] for part in parts)) for image in images}
        return replace(run, maps=maps, members=tuple(members), by_class={})

    if numbers := [number for member in members for number in member.by_class]:
        return joined({number: mean_of([part.by_class.get(number, part) for part in members]) for number in numbers})
    return mean_of(members)


def _member(average: RunSpec, run_id: str, dataset: Dataset, project: Project) -> Run:
    spec = next((run for run in project.runs if run.id == run_id), None)
    if spec is None:
        raise InputError(f"{average.name} averages {run_id}, which was removed. Add it again, or remove the average.")
    # Without the average among the runs, two that name each other end in the error above.
    others = replace(project, runs=tuple(run for run in project.runs if run.id != average.id))
    run, *variants = spec.source.paired(spec, dataset, others)
    if variants:
        raise InputError(
            f"{spec.name} holds several edge maps of each image. To average one, add it as in '*_fuse.png'."
        )
    if run.error:
        raise run.error
    return run
