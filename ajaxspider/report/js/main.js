// Puts the report together. The scripts are joined into one module, this one last.

/** @param {string} id @param {Group[]} groups @param {string} colour @param {Overview} overview @param {string} none */
function drawGroups(id, groups, colour, overview, none) {
  /** @param {Entry} entry */
  function drawEntry({ subject, detail, page, count }) {
    const open = () => {
      openPage(overview, page ?? 0);
      byId("explorer").scrollIntoView({ block: "center" });
    };
    const note = [detail, count > 1 ? `${figure(count)} times` : ""].filter(Boolean).join(" · ");
    const name = page === null ? element("span", "clip", subject) : button("clip", open, subject);
    return element("div", "entry", name, element("p", "small muted", note));
  }

  if (!groups.length) byId(id).append(element("p", "muted", none));
  else byId(id).parentElement?.removeAttribute("hidden");
  for (const group of groups) {
    const rows = element("div", "");
    const entries = group.entries.sort((one, other) => other.count - one.count);
    const unlisted = group.count - entries.reduce((sum, entry) => sum + entry.count, 0);
    if (group.next_step) rows.append(element("p", "entry small", `Next: ${group.next_step}`));
    if (unlisted)
      rows.append(element("p", "entry small muted", `${figure(unlisted)} of these are counted but not listed.`));
    appendRows(rows, entries, drawEntry);
    const title = element("summary", colour, group.title, element("b", "", figure(group.count)));
    byId(id).append(Object.assign(element("details", "", title, rows), { open: group === groups[0] }));
  }
}

/** @param {string[]} names */
const firstFew = (names) =>
  names.slice(0, 2).join(", ") + (names.length > 2 ? ` and ${figure(names.length - 2)} more` : "");

/** @param {Overview} overview */
function drawReport(overview) {
  const { crawls, sites, timeline } = overview;
  byId("sites").append(firstFew(crawls), element("span", "muted", sites.length ? ` on ${firstFew(sites)}` : ""));
  document.title = `${byId("sites").textContent} · crawl report`;
  if (timeline.length) {
    const format = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
    byId("period").textContent = format.formatRange(1000 * timeline[0][0], 1000 * timeline[timeline.length - 1][0]);
  }
  byId("answers").append(...overview.answers.map((answer) => element("p", "", answer)));
  byId("footer").textContent = overview.footer;
  drawTotals(overview.totals);
  drawOrigins(overview.origins);
  drawTimeline(timeline);
  drawBars("engines", overview.engines, () => "scripts");
  drawBars("endings", overview.endings, (reason) => (["exhausted", "served"].includes(reason) ? "good" : "bad"));
  drawGroups("problems", overview.problems, "bad", overview, "Every page was read to its end.");
  drawGroups("refusals", overview.refusals, "actions", overview, "Nothing had to be refused.");
  drawGroups("writes", overview.writes, "bad", overview, "");
  drawGroups("doubts", overview.doubts, "bad", overview, "");
  setUpRecords(overview.records);
  setUpPages(overview);
}

unpack("overview").then(drawReport);
