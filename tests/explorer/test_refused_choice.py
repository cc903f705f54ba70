"""A choice that the guard kept from the site must not stay in the page as if it were the site's own value."""

import pytest
from lxml import html

from tests.support.server import page
from tests.support.visiting import visits

pytestmark = pytest.mark.browser

MEMBERS = """
<table><tr><th>User<th>Role<tr><td>Ann Lee<td data-role=Manager><tr><td>Bo Wang<td data-role=Member></table>
<button onclick="this.outerHTML = '<p>Roles are given by the owner.'">Show more</button>
<script>
function draw(cell, role) {
  const option = (it) => `<option ${it === role ? "selected" : ""}>${it}</option>`;
  cell.innerHTML = `<select>${["Manager", "Member", "Viewer"].map(option).join("")}</select>`;
  cell.firstChild.onchange = ({ target }) => {
    fetch("/members/role", { method: "POST", body: JSON.stringify({ role: target.value }) });
    draw(cell, target.value);
  };
}
for (const cell of document.querySelectorAll("[data-role]")) draw(cell, cell.dataset.role);
</script>
"""


@visits(page(MEMBERS), {})
def test_a_rows_select_keeps_the_sites_value(visit):
    assert any(it.request.startswith("POST") for it in visit.exploration.refusals)
    assert "given by the owner" in "".join(state.text for state in visit.exploration.states)
    chosen = {
        tuple(html.fromstring(state.html).xpath("//option[@selected]/text()")) for state in visit.exploration.states
    }
    assert chosen == {("Manager", "Member")}
