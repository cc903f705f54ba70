// Tells which text a tab, a fold or a choice made visible. The mirror cannot, since it holds hidden text too.

import { twins } from "./twins.js";
import { attribute, tagOf } from "./natives.js";

const VIEW_SWITCHES =
  "summary, select, [type=radio], [aria-expanded], [role=tab], [role=option], [role=radio], [role=menuitemradio]";
const MAX_COMPARED_ELEMENTS = 3000; // reading the visible text lays out the whole page
const MAX_LINES_TOLD = 50;

/** @type {{control: Element, lines: Set<string>} | null} */
let beforeSwitch = null;

const visibleLines = () => new Set((document.body?.innerText ?? "").split(/\s*\n\s*/).filter(Boolean));

/** Call this just before an element is fired. @param {Element | undefined} element */
export function noteVisibleText(element) {
  const control = twins.size <= MAX_COMPARED_ELEMENTS ? element?.closest(VIEW_SWITCHES) : null;
  beforeSwitch = control ? { control, lines: visibleLines() } : null;
}

/** The lines that the last action made visible, and whether it closed a fold. */
export function switchedText() {
  if (!beforeSwitch) return { shown: [], folded: false };
  const { control, lines } = beforeSwitch;
  const now = visibleLines();
  const isClosed =
    tagOf(control) === "summary" ? !control.closest("details[open]") : attribute(control, "aria-expanded") === "false";
  return {
    shown: [...now].filter((line) => !lines.has(line)).slice(0, MAX_LINES_TOLD),
    folded: isClosed && now.size < lines.size,
  };
}
