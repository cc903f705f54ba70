// The figures at the top of the report.

const ORIGINS = /** @type {const} */ ([
  ["served", "Served as HTML"],
  ["scripts", "Added by scripts"],
  ["actions", "Revealed by actions"],
]);

/** @param {Overview["totals"]} totals */
function drawTotals(totals) {
  for (const [name, value] of Object.entries(totals)) {
    const alarming = value && (name === "cut off" || name === "failed");
    byId("totals").append(
      element("div", alarming ? "bad" : "", element("dt", "", name), element("dd", "", figure(value))),
    );
  }
}

/** @param {Overview["origins"]} origins */
function drawOrigins(origins) {
  const total = origins.served + origins.scripts + origins.actions;
  const share = (/** @type {number} */ value) => `${Math.round((100 * value) / (total || 1))}%`;
  byId("hidden-share").textContent = share(total - origins.served);
  for (const [key, label] of ORIGINS) {
    const part = element("span", key);
    part.style.flexGrow = String(origins[key]);
    if (origins[key]) byId("origin-bar").append(part);
    byId("origins").append(
      element("i", key),
      element("span", "", label),
      element("span", "figure muted small", figure(origins[key])),
      element("b", "figure", share(origins[key])),
    );
  }
}

/** @param {string} id @param {Record<string, number>} counts @param {(name: string) => string} colour */
function drawBars(id, counts, colour) {
  const rows = Object.entries(counts).sort((one, other) => other[1] - one[1]);
  for (const [name, value] of rows) {
    const bar = element("span", colour(name));
    bar.style.width = `${(100 * value) / rows[0][1]}%`;
    byId(id).append(
      element("span", "clip", name),
      element("div", "bar", bar),
      element("span", "figure", figure(value)),
    );
  }
}

/** @param {Overview["timeline"]} points running totals */
function drawTimeline(points) {
  if (!points.length) return;
  const [left, right, top, bottom] = [48, 392, 10, 166];
  const start = points[0][0];
  const [end, pages, states] = points[points.length - 1];
  const step = roundStep(Math.max(pages, states) / 4);
  const ceiling = step * Math.ceil(Math.max(pages, states) / step);
  const x = (/** @type {number} */ time) => left + (right - left) * (end > start ? (time - start) / (end - start) : 1);
  const y = (/** @type {number} */ value) => bottom - ((bottom - top) * value) / ceiling;
  const chart = byId("timeline");
  for (let value = 0; value <= ceiling; value += step) {
    chart.append(shape("line", { x1: left, x2: right, y1: y(value), y2: y(value) }));
    chart.append(shape("text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, figure(value)));
  }
  for (const [part, anchor] of /** @type {const} */ ([
    [0, "start"],
    [0.5, "middle"],
    [1, "end"],
  ])) {
    const date = new Date(1000 * (start + part * (end - start)));
    const label = end - start > 86400 ? date.toLocaleDateString("en-CA") : date.toLocaleTimeString("en-GB");
    chart.append(shape("text", { x: left + part * (right - left), y: bottom + 18, "text-anchor": anchor }, label));
  }
  const series = /** @type {const} */ ([
    [2, "states", "actions", y(states)],
    [1, "pages", "scripts", Math.max(y(pages), y(states) + 12)],
  ]);
  for (const [column, name, colour, labelY] of series) {
    const curve = `M${left},${bottom}${points.map((point) => `L${x(point[0])},${y(point[column])}`).join("")}`;
    chart.append(shape("path", { d: `${curve}V${bottom}Z`, class: `area ${colour}` }));
    chart.append(shape("path", { d: curve, class: `curve ${colour}` }));
    chart.append(shape("text", { x: right + 6, y: labelY + 4, class: colour, "font-weight": 600 }, name));
  }
}

/** The least of 1, 2, 5, 10, 20... that is not below the value. @param {number} value */
function roundStep(value) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(value)));
  return power * ([1, 2, 5].find((factor) => factor * power >= value) ?? 10);
}
