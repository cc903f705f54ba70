"""A date picker is known for one though it has long lists of hours and minutes."""

import pytest

from tests.support.server import page
from tests.support.visiting import visits

pytestmark = pytest.mark.browser

DRAW = """
let month = 0;
function turn(step) {
  month += step;
  named.textContent = new Date(2026, month).toLocaleDateString("en", { month: "long", year: "numeric" });
}
turn(0);
"""
DAYS = "".join(f"{'<tr>' * (day % 7 == 1)}<td>{day}" for day in range(1, 32))
PARTS_OF_A_SECOND = "".join(f"<option>{number}" for number in range(1000))
PICKER = f"""<h1>Tasks</h1><div><p><button onclick=turn(1)>Next</button> <b id=named></b></p><table>{DAYS}</table>
<select hidden>{PARTS_OF_A_SECOND}</select></div>"""


@visits(page(PICKER, DRAW), {})
def test_a_date_picker_with_a_time_costs_a_few_actions(visit):
    assert visit.stop_reason == "exhausted"
    assert visit.exploration.actions < 15
