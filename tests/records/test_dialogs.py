"""A row's dialog, through a real browser."""

import pytest

from tests.support.server import page

NAMES = ["Copper kettle", "Enamel mug", "Bread knife", "Oak ladle"]


@pytest.mark.browser
def test_each_row_gets_the_text_of_its_own_dialog(project, server):
    rows = "".join(
        f"<tr><td>{name}<td>{n}.50<td><button onclick=show({n})>Details</button>" for n, name in enumerate(NAMES)
    )
    server["/"] = page(
        f"<table><tr><th>Name<th>Price<th>{rows}</table><dialog id=box></dialog>",
        """async function show(n) {
          box.innerHTML = `<p>${(await (await fetch(`/api?n=${n}`)).json()).about}</p><button>Close</button>`;
          box.lastChild.onclick = () => box.close();
          box.showModal();
        }""",
    )
    server["/api"] = lambda seen: {"about": f"All that is known of the {NAMES[int(seen.query['n'])]}."}
    run = project.crawl(server.url, AJAX_RECORDS=True)
    assert [item["fields"] for item in run.items if item.get("kind") == "row"] == [
        {"Name": name, "Price": f"{n}.50", "details": f"All that is known of the {name}."}
        for n, name in enumerate(NAMES)
    ]
