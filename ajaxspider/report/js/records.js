// The site's tables, one at a time.

/** @param {RecordTable[]} tables */
function setUpRecords(tables) {
  if (!tables.length) return;
  const choice = /** @type {HTMLSelectElement} */ (byId("record-type"));
  const filter = /** @type {HTMLInputElement} */ (byId("record-filter"));
  /** @param {string} tag @param {string[]} cells */
  const drawRow = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));

  function draw() {
    const { count, columns, rows, completeness } = tables[choice.selectedIndex];
    const wanted = filter.value.trim().toLowerCase();
    const matching = rows.filter((cells) => !wanted || cells.some((cell) => cell.toLowerCase().includes(wanted)));
    const rest = `the first ${figure(rows.length)} of ${figure(count)}; scrapy export has them all`;
    byId("record-count").textContent = [completeness, rows.length < count ? rest : ""].filter(Boolean).join("; ");
    byId("record-head").replaceChildren(drawRow("th", columns));
    byId("record-rows").replaceChildren();
    appendRows(byId("record-rows"), matching, (cells) => drawRow("td", cells));
  }

  choice.append(...tables.map(({ type, count }) => element("option", "", `${type} (${figure(count)})`)));
  choice.addEventListener("change", draw);
  filter.addEventListener("input", draw);
  byId("records").hidden = false;
  draw();
}
