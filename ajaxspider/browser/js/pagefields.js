// Turns a pager that is only a field for the page's number, with or without a button.

import { textOf, twinOf } from "./twins.js";
/** @import { Twin } from "./twins.js" */

// The page's own number is missing from the text, since it stands in the field.
const PAGE_OF = /(?:[页頁]\W*共|\/) ?(\d{1,6}) ?[页頁]|\bpage\W*(?:of|\/) ?(\d{1,6})/i;
const BUTTONS = "a, button, [role=button], [onclick], input[type=button], input[type=submit]";
const FIELDS = "input:not([type]), input[type=text], input[type=number]";

let hasShownFirstPage = false; // a field that starts elsewhere may keep the reader's place in a book

/** The field that a control sends, or is, and the last page. Null for any other control. @param {Twin} twin */
export function pageFieldOf(twin) {
  if (!/^(input|button|a)$/.test(twin.tag)) return null;
  for (let box = twin.parent, levels = 0; box && levels < 3; box = box.parent, levels++) {
    const text = textOf(box, 60, 12);
    if (text === null) return null;
    const last = PAGE_OF.exec(text.replace(/\s+/g, " "));
    if (!last) continue;
    // Where there are other buttons, they turn the pages.
    const around =
      box.parent && box.parent.tag !== "body" && box.parent.element.childElementCount < 12 ? box.parent : box;
    const fields = /** @type {NodeListOf<HTMLInputElement>} */ (box.element.querySelectorAll(FIELDS));
    const buttons = (textOf(around, 100, 40) === null ? box : around).element.querySelectorAll(BUTTONS);
    const field = fields[0];
    if (fields.length !== 1 || buttons.length > 1 || field.readOnly || field.disabled) return null;
    hasShownFirstPage ||= field.value === "1";
    const isOurs = hasShownFirstPage && twinOf.get(buttons[0] ?? field) === twin;
    return isOurs ? { field, last: Number(last[1] ?? last[2]) } : null;
  }
  return null;
}
