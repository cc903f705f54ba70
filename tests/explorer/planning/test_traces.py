"""The planner on recordings of real libraries' pages, with no browser.

A recording knows only the way that was taken. So a planner may leave out actions that gave nothing, or add a few, but
one that takes another order needs new recordings: ``python -m tests.libraries.record``.
"""

from collections import Counter

import pytest

from ajaxspider.explorer.observation import Observation
from tests.explorer.planning.test_planner import Page
from tests.explorer.planning.trace import load, path_of
from tests.libraries.sites import LIBRARIES

MOST_ADDED = 10


class Replay(Page):
    def __init__(self, steps):
        self.places = {}
        self.missed = []  # the recorded actions that gave text, and were not chosen
        self.added = []  # the actions that were chosen, and are not in the recording
        super().__init__(max_streak=500)
        self._tell(steps[0], None)
        to_come = Counter(step.key for step in steps)
        action = self._choose(to_come)
        for step in steps[1:]:
            to_come[step.key] -= 1
            if action and action.key == step.key:
                self._tell(step, action)
                action = self._choose(to_come)
            else:
                self._tell(step, None)
                self.missed += [step.key for event in step.events if event.seen and event.seen.text.characters]

    def locate(self, control):
        return self.places.get(control.node, ()) if self._is_there(control) else ()

    def _is_there(self, control):
        return any(other.node == control.node for other in self.controls.present.values())

    def _choose(self, to_come):
        while (choice := self.planner.choose()) and not to_come[choice[0].key]:
            self.added.append(choice[0].key)
            self.planner.fired(choice[0], Observation())
        return choice and choice[0]

    def _tell(self, step, action):
        earlier = {each.key: each for each in (*action.chain(thorough=True), *action.chain())} if action else {}
        for event in step.events:
            for came, gone in event.updates:
                self.controls.update(came, gone)
            self.places |= event.places
            if event.call == "loaded":
                self.planner.loaded()
            elif event.call == "passed" or not action:
                self.planner.passed(earlier.get(event.step))
            elif event.call == "fired":
                self.planner.fired(action, event.seen)
            else:
                getattr(self.planner, event.call)(action)


@pytest.mark.parametrize("library", LIBRARIES)
def test_every_action_that_gave_text_is_chosen_and_little_else(library):
    replay = Replay(load(path_of(library)))
    assert replay.missed == []
    assert len(replay.added) <= MOST_ADDED, replay.added


def test_a_replay_notices_a_planner_that_gives_up(monkeypatch):
    monkeypatch.setattr("ajaxspider.explorer.planning.worth.Worth.repeating", lambda *_: False)
    assert Replay(load(path_of("alpine"))).missed
