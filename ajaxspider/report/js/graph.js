// A page's state graph, drawn from top to bottom with a row for each state and each action.
// The longest line of states stays in one column and only side branches are indented, so a long pager fits.

const [MARGIN, INDENT, RADIUS, NODE_HEIGHT, ACTION_HEIGHT] = [34, 34, 14, 40, 22];

/** @typedef {{x: number, y: number}} Point */

/** @param {PageView} page @param {(state: StateView) => void} onChoose */
function drawGraph(page, onChoose) {
  const graph = byId("graph");
  const lines = shape("svg", { width: 1 });
  graph.replaceChildren(lines);
  const states = new Map(page.states.map((state) => [state.index, state]));
  const { branches, asides, roots, sizeOf } = spanningTree(page);
  let [top, width] = [12, 0];

  /** @param {HTMLElement} made @param {number} x @param {number} height */
  function addRow(made, x, height) {
    Object.assign(made.style, { left: `${x}px`, top: `${top}px` });
    graph.append(made);
    top += height;
    width = Math.max(width, x + INDENT);
  }

  /** @param {string} text @param {number} x */
  const addAction = (text, x) =>
    addRow(Object.assign(element("span", "action clip", text), { title: text }), x, ACTION_HEIGHT);

  /** @param {string} route @param {string} head @param {string} kind */
  const addArrow = (route, head, kind) =>
    lines.append(shape("path", { d: route, class: kind }), shape("path", { d: head, class: "head" }));

  /** @param {EdgeView} edge @param {Point} from @param {number} x */
  function addBranch(edge, from, x) {
    const turn = x === from.x ? "" : `V${top - 4}q0,8 8,8H${x - 8}q8,0 8,8`;
    top += turn ? 4 : 0;
    addAction(edge.action, x + RADIUS + 10);
    addArrow(`M${from.x},${from.y + RADIUS}${turn}V${top}`, `M${x},${top + 6}l-4,-8h8z`, "branch");
  }

  /** @param {EdgeView} edge a loop, or one more way to a state that is drawn elsewhere @param {Point} from */
  function addAside(edge, { x, y }) {
    const middle = top + ACTION_HEIGHT / 2 - 1;
    if (edge.source === edge.target) {
      addArrow(`M${x - 4},${y + RADIUS}V${middle}a7,7 0 0 1 -14,0V${y + 12}`, `M${x - 18},${y + 5}l-4,8h8z`, "loop");
      addAction(`${edge.action} adds text here`, x + RADIUS + 10);
    } else {
      addArrow(`M${x},${y + RADIUS}V${middle - 8}q0,8 8,8h6`, `M${x + 20},${middle}l-8,-4v8z`, "aside");
      addAction(`to state ${edge.target}: ${edge.action}`, x + RADIUS + 10);
    }
  }

  /** @param {StateView} state @param {number} x */
  function addNode(state, x) {
    const words = element("span", "clip", state.text.slice(0, 120).trim() || "No new text");
    const size = element("span", "clip small muted", counted(state.characters, "character"));
    const choose = () => {
      markCurrent(graph, node);
      onChoose(state);
    };
    const node = button("node", choose, element("b", "", String(state.index)), element("span", "", words, size));
    addRow(node, x - RADIUS, NODE_HEIGHT);
    return { x, y: top - NODE_HEIGHT / 2 };
  }

  /** @type {{index: number, x: number, edge?: EdgeView, from?: Point}[]} */
  const pending = roots.map((index) => ({ index, x: MARGIN })).reverse();
  for (let next; (next = pending.pop()); ) {
    if (next.edge && next.from) addBranch(next.edge, next.from, next.x);
    const from = addNode(/** @type {StateView} */ (states.get(next.index)), next.x);
    for (const edge of asides.get(next.index) ?? []) addAside(edge, from);
    const edges = branches.get(next.index) ?? [];
    const trunk = edges.length === 1 ? edges[0] : edges.find((edge) => 2 * sizeOf(edge.target) > sizeOf(edge.source));
    if (trunk) pending.push({ index: trunk.target, x: from.x, edge: trunk, from });
    const sides = edges.filter((edge) => edge !== trunk);
    pending.push(...sides.map((edge) => ({ index: edge.target, x: from.x + INDENT, edge, from })).reverse());
  }
  lines.setAttribute("width", String(width));
  lines.setAttribute("height", String(top + 12));
  graph.scrollTo(0, 0);
  graph.querySelector("button")?.click();
}

/** Each state hangs from the first edge that reached it from an earlier state. @param {PageView} page */
function spanningTree(page) {
  const byState = () => new Map(page.states.map((state) => [state.index, /** @type {EdgeView[]} */ ([])]));
  const [branches, asides] = [byState(), byState()];
  const roots = new Set(branches.keys());
  for (const edge of page.edges) {
    const first = edge.source < edge.target && branches.has(edge.source) && roots.delete(edge.target);
    (first ? branches : asides).get(edge.source)?.push(edge);
  }
  const sizes = new Map();
  /** The number of states that hang from this one, itself included. @param {number} index @returns {number} */
  const sizeOf = (index) => sizes.get(index);
  for (const [index, edges] of [...branches].reverse()) {
    sizes.set(
      index,
      edges.reduce((size, edge) => size + sizeOf(edge.target), 1),
    );
  }
  return { branches, asides, roots: [...roots], sizeOf };
}
