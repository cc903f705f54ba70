"""Records what the planner is told on each library's page, for tests/explorer/planning/test_traces.py.

    python -m tests.libraries.record [LIBRARY ...]

Run ``scripts/test --libraries`` once before, which installs the libraries.
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from ajaxspider.explorer import attempt
from ajaxspider.explorer.planning.planner import Planner
from tests.explorer.planning.trace import Event, Step, path_of, save
from tests.libraries.sites import LIBRARIES, Site
from tests.support.running import Project
from tests.support.server import Server


class RecordingPlanner(Planner):
    """Notes each call that it gets, with the controls that have come, gone and moved since the one before."""

    def __init__(self, controls, rules, site, log, locate, *arguments, **options):
        super().__init__(controls, rules, site, log, locate, *arguments, **options)
        self.steps = [Step(None)]
        self._locate = locate
        self._updates = []
        self._places = {}
        self._is_loading = False
        update = controls.update

        def note_update(came, gone):
            present = {(control.node, control.event) for control in controls.present.values()}
            gone = [handle for handle in gone if handle in present]
            if came or gone:
                self._updates.append(([control.__copy__() for control in came], gone))
            update(came, gone)

        controls.update = note_update

    def choose(self):
        if choice := super().choose():
            self.steps.append(Step(choice[0].key))
        elif not self.patient and not Path("trace.gz").exists():
            save(self.steps, Path("trace.gz"))
        return choice

    def loaded(self):
        self._note("loaded")
        self._is_loading = True
        super().loaded()
        self._is_loading = False

    def passed(self, step):
        if not self._is_loading:
            self._note("passed", step=step and step.key)
        super().passed(step)

    def arrived(self, action):
        self._note("arrived")
        super().arrived(action)

    def unreachable(self, action):
        self._note("unreachable")
        super().unreachable(action)

    def fired(self, action, seen):
        self._note("fired", seen=replace(seen, seconds=0.0))
        super().fired(action, seen)

    def _note(self, call, **details):
        places = {control.node: self._locate(control) for control in self.controls.present.values()}
        moved = {node: place for node, place in places.items() if self._places.get(node) != place}
        self.steps[-1].events.append(Event(call, self._updates, moved, **details))
        self._updates, self._places = [], places


class Recorder:
    """The extension that puts the recording planner into a crawl."""

    def __init__(self):
        attempt.Planner = RecordingPlanner


def record(library):
    with Server() as server, tempfile.TemporaryDirectory() as folder:
        site = Site(server, library)
        run = Project(Path(folder)).crawl(server.url, EXTENSIONS={"tests.libraries.record.Recorder": 0})
        if run.code or not all(word in run.text for word in site.words):
            sys.exit(f"{library} was not read in full, so its trace is not kept:\n{run.log}")
        path_of(library).write_bytes(Path(folder, "trace.gz").read_bytes())
    print(f"{library}: {path_of(library).stat().st_size} bytes")


if __name__ == "__main__":
    for name in sys.argv[1:] or LIBRARIES:
        record(name)
