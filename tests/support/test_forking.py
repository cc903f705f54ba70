"""The other tests rely on a forked command being as good as one that starts anew."""

import json

PROBE = """
import atexit, json, os, sys

print(json.dumps([hash("word"), sys.argv, sys.path, os.getcwd(), os.environ["no_proxy"], sys.stdin.read()]))
atexit.register(print, "at exit", file=sys.stderr)
sys.exit(7)
"""


def test_a_fork_runs_and_ends_as_a_new_interpreter_does(project):
    project.environment["no_proxy"] = "set.late"
    runs = [project.finish(project.start_spider(PROBE)), project.run_spider(PROBE), project.run_spider(PROBE)]
    new, first, second = (json.loads(run.out) for run in runs)
    assert new[1:] == first[1:] == second[1:]
    assert first[0] != second[0], "a hash that is kept between runs would go unnoticed"
    assert {(run.code, run.log.splitlines()[-1]) for run in runs} == {(7, "at exit")}
