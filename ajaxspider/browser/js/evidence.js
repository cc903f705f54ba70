// Decides whether an element is a control. No one signal is enough, so there are many.

import {
  CLICK,
  EVERY_FAMILY,
  handled,
  handledByFramework,
  handledByPage,
  HOVER,
  KEY,
  MOVE,
  SCROLL,
  watching,
  WHEEL,
} from "./listeners.js";
import { BLOCK, INERT_TAGS, rootTwin, shadowOf, textOf } from "./twins.js";
import { attribute, styleOf, tagOf } from "./natives.js";
import { departure, withoutHash } from "./navigation.js";
import { pageFieldOf } from "./pagefields.js";
import { requestedEvents } from "./rules.js";
/** @import { Twin } from "./twins.js" */

/**
 * What an element passes down to those inside it.
 * @typedef {object} Evidence
 * @property {number} delegated the events handled by it or above it
 * @property {boolean} pointer
 * @property {boolean} strong it is surely a control
 * @property {boolean} enclosed it is, or is inside, something that acts as a whole, like a button
 * @property {boolean} excluded
 * @property {Twin | null} lining its only child, if that is a part of the same control
 */

const LARGEST_ICON = 160; // pixels
const MOST_STOPS = 100; // of a slider that chooses among things, and sets no volume or amount
const CONTROL_ROLES = /^(button|tab|treeitem|menuitem|menuitemradio|option|radio|combobox|link)$/;
const PLAIN_TAGS = /^(p|h[1-6]|td|dd|pre|code|blockquote|em|strong|html|body|option|optgroup|iframe|frame|slot|hr)$/;
const NEVER_CLICKED = /^(html|body|option|form|input|textarea|select|col|colgroup|thead|tbody|table)$/;
const SCRIPTED_LINK =
  /\s(data-(?!v-)|role=|aria-(controls|expanded)=|[\w-]+-(get|post|target)=)|(class|rel)="[^"]*(more|next|pag|load|tab|ajax)/i;

/** @type {WeakSet<Element>} the selects that the user's steps have set, which are to keep their values */
export const filledFields = new WeakSet();

/** @param {Element} element @returns {string} */
export function addressOf(element) {
  const address = /** @type {any} */ (element).href;
  if (typeof address === "string") return address;
  // That of a link in a drawing is an object, and is not resolved.
  return (address?.baseVal && URL.parse(address.baseVal, document.baseURI)?.href) || "";
}

/** The part of a hash that names a page of its own, as in "#/posts/1" or "#!about". @param {string} url */
function routeOf(url) {
  return /#([/!][^?]*)/.exec(url)?.[1].replace(/^!?\/?$/, "") ?? "";
}

/** The address less a hash that only looks like a route: it is the id of a section. @param {string} url */
function withoutSection(url) {
  const id = /#([/!].*)/.exec(url)?.[1];
  return id && document.getElementById(id) ? withoutHash(url) : url;
}

export const pageAddress = () => withoutSection(location.href);

/** Whether a link leads to another page, and not to a place or a view in this one. @param {Twin} twin */
export function leadsAway({ element, tag }) {
  const address = tag === "a" || tag === "area" ? addressOf(element) : "";
  const written = attribute(element, "href") ?? attribute(element, "xlink:href") ?? "";
  if (!address || /^javascript:/i.test(address) || /^\s*(#!?)?$/.test(written)) return false;
  if (withoutHash(address) !== withoutHash(location.href)) return true;
  return (
    !address.includes("#") || (/#[/!]/.test(withoutSection(address)) && routeOf(address) !== routeOf(pageAddress()))
  );
}

/** The head of a column that sorts by it. @param {Twin} twin */
export function isSortingHeader({ tag, attributes }) {
  return (
    attributes.includes(' role="columnheader"') ||
    (tag === "th" && / aria-sort=| class="([^"]*[ _-])?(sort|orderable)/.test(attributes))
  );
}

/** Whether a click on any of its parts is a click on it. @param {Twin} twin @param {boolean} strong */
function actsAsWhole(twin, strong) {
  const { tag, attributes } = twin;
  if (tag === "svg") return !isDrawing(twin);
  if (/^(button|summary|select)$/.test(tag) || (tag === "a" && attributes.includes(" href="))) return true;
  if (isSortingHeader(twin)) return true;
  return strong && / role="(button|tab|option|radio)"/.test(attributes) && textOf(twin, 80, 8) !== null;
}

/** A map or a plan, whose parts may each show something else. @param {Twin} twin */
function isDrawing({ element, parent }) {
  if (parent?.evidence?.enclosed || element.childElementCount === 0) return false;
  const box = element.getBoundingClientRect();
  return Math.max(box.width, box.height) > LARGEST_ICON;
}

/** @param {Twin} twin */
function isLeaf(twin) {
  return twin.tag === "svg" || twin.children.every((child) => typeof child === "string" || isIcon(child));
}

/** @param {Twin} twin */
function isIcon(twin) {
  return twin.tag === "svg" || twin.children.length === 0;
}

/** @param {Twin} twin @param {number} own @param {Evidence} above @returns {"strong" | "weak" | null} */
function anchorEvidence(twin, own, above) {
  const href = attribute(twin.element, "href") ?? "";
  const scripted = own & CLICK || (above.delegated & CLICK && SCRIPTED_LINK.test(twin.attributes));
  if (leadsAway(twin))
    return scripted && /^http/.test(addressOf(twin.element)) && !/#[/!]/.test(href) ? "strong" : null;
  if (scripted || /^\s*javascript:/i.test(href)) return "strong";
  if (!(above.delegated & CLICK || watching.hash || window.onhashchange)) return null;
  const target = document.getElementById(href.slice(1));
  if (!target) return "strong";
  // A link to a heading or to the main text only scrolls. Any other target may be a pane that loads when it is named.
  if (/^(h[1-6]|main)$/.test(tagOf(target)) || target.querySelector("h1")) return null;
  if (watching.hash) return "strong";
  // With no script that follows the hash, so does a link to a section or a term, unless that is hidden or empty.
  const isPlace = /^(section|dt)$/.test(tagOf(target)) && target.textContent?.trim() && target.checkVisibility?.();
  return isPlace ? null : "weak";
}

/** @param {Twin} twin @param {number} own @param {Evidence} above @param {boolean} pointer */
function clickEvidence(twin, own, above, pointer) {
  const { element, tag, attributes } = twin;
  if ((tag === "a" || tag === "area") && attribute(element, "href") !== null) return anchorEvidence(twin, own, above);
  if (tag === "input") {
    const type = /** @type {HTMLInputElement} */ (element).type;
    if (/^(button|submit|image|radio)$/.test(type)) return "strong";
    if (/ role="(combobox|listbox)"/.test(attributes)) return "strong";
    if (type === "range") return stopsOf(element).length ? "strong" : null;
    if (pageFieldOf(twin)) return "strong";
    return type === "checkbox" ? "weak" : null;
  }
  if (tag === "button" || tag === "summary") return "strong";
  if (NEVER_CLICKED.test(tag)) return null;
  if (above.lining === twin) return null;
  if (tag === "label" && !(own & CLICK) && /** @type {any} */ (element).control?.type === "radio") return null; // the button is fired
  if (own & CLICK) return pointer || !isContainer(twin) ? "strong" : "weak";
  if (above.enclosed || !(above.delegated & CLICK)) return null;
  if (CONTROL_ROLES.test(attribute(element, "role") ?? "") || attributes.includes(" aria-expanded=")) return "strong";
  if (pointer && !above.pointer) return "strong";
  if (/ data-(?!v-)/.test(attributes) && textOf(twin, 200, 12) !== null) return "weak";
  if (
    !isLeaf(twin) ||
    (PLAIN_TAGS.test(tag) && /^( (dir|lang)="[^"]*")*$/.test(attributes)) ||
    (above.strong && twin.parent?.children.length === 1)
  )
    return null;
  const text = textOf(twin, 40, 12);
  return text !== null && (text.trim() || (attributes && isIconSized(element))) ? "weak" : null;
}

/** The values of a slider, if they are few enough to be years, months or slides. @param {Element} element */
export function stopsOf(element) {
  const { min, max, step, form } = /** @type {HTMLInputElement} */ (element);
  const [first, size] = [Number(min || 0), Number(step || 1)];
  const length = Math.floor((Number(max || 100) - first) / size) + 1;
  if (!(length <= MOST_STOPS) || (form && isPosted(form))) return [];
  return Array.from({ length }, (_, place) => String(first + place * size));
}

/** A rule between two blocks is thinner, and a spacer or a curtain is larger. @param {Element} element */
function isIconSized(element) {
  const box = element.getBoundingClientRect();
  return Math.min(box.width, box.height) > 3 && Math.max(box.width, box.height) <= LARGEST_ICON;
}

/** A listener on a list is most likely there for what is inside it. @param {Twin} twin */
function isContainer(twin) {
  const blocks = twin.children.filter(
    (child) => typeof child !== "string" && (child.display >= BLOCK || /^(tr|tbody)$/.test(child.tag)),
  );
  return blocks.length > 2 || textOf(twin, 200, 40) === null;
}

/** @param {Twin} twin */
function onlyChild(twin) {
  const shown = twin.children.filter((child) =>
    typeof child === "string" ? child.trim() : !INERT_TAGS.test(child.tag),
  );
  const only = shown[0];
  const plain =
    shown.length === 1 && typeof only !== "string" && !/^(a|button|input|select|summary|iframe)$/.test(only.tag);
  return plain && !/ data-ajax-| aria-expanded=| role=/.test(only.attributes) && textOf(only, 200, 12) !== null
    ? only
    : null;
}

const SMALLEST_FEED = 150; // pixels high

/** Whether a page or a box has no scroll bar, and listens for the wheel or the keys instead. @param {Twin} twin */
export function movesByScript({ element, tag, attributes }) {
  const clips = (/** @type {Element | null} */ box) => !!box && /hidden|clip/.test(styleOf(box).overflowY);
  if (tag === "html")
    return (
      !!(handledByPage() & (WHEEL | KEY)) &&
      (clips(element) || clips(document.body) || element.scrollHeight <= innerHeight)
    );
  // Keys change the value of a field, a list box or a slider.
  const takesKeys =
    /^(div|main|section|ul)$/.test(tag) && !/ contenteditable=| role="(?!feed|region|main)/.test(attributes);
  const events = (handled(element) | handledByFramework(element)) & (takesKeys ? WHEEL | KEY : WHEEL);
  return events !== 0 && tag !== "body" && clips(element) && element.clientHeight >= SMALLEST_FEED;
}

/** Scrolling matters only where some script could notice it. @param {Twin} twin @param {number} own */
function scrollEvidence(twin, own) {
  if (twin.tag === "html")
    return watching.visibility || !!((handled(window) | handled(document)) & SCROLL) || movesByScript(twin);
  if (own & (WHEEL | KEY) && movesByScript(twin)) return true;
  if (own & SCROLL && twin !== rootTwin) {
    const { element } = twin;
    const overflow = styleOf(element).overflow;
    return (
      /auto|scroll/.test(overflow) ||
      (/hidden/.test(overflow) &&
        (element.clientHeight >= SMALLEST_FEED || element.scrollWidth > element.clientWidth + SMALLEST_FEED))
    );
  }
  return (
    (watching.visibility || watching.anyScroll) &&
    twin.children.length > 0 &&
    /auto|scroll/.test(styleOf(twin.element).overflow)
  );
}

/** @param {Twin} twin @returns {Evidence} */
function inherited(twin) {
  if (twin.parent?.evidence) return twin.parent.evidence;
  const delegated = handled(window) | handled(document);
  return { delegated, pointer: false, strong: false, enclosed: false, excluded: false, lining: null };
}

/** The events worth sending to an element, each with whether the evidence is weak. @param {Twin} twin */
export function weigh(twin) {
  const { element, tag } = twin;
  const above = inherited(twin);
  const shadow = shadowOf(element);
  const heard = handled(element);
  // A framework's root listens to everything, for the elements inside it.
  const own = (heard === EVERY_FAMILY ? SCROLL : heard) | (above.delegated ? handledByFramework(element) : 0);
  const delegated = above.delegated | heard | own | (shadow ? handled(shadow) : 0);
  const cursor = delegated & CLICK ? styleOf(element).cursor : "";
  const pointer = cursor === "pointer";
  const click = clickEvidence(twin, own, above, pointer);
  const whole = actsAsWhole(twin, click === "strong");
  const excluded = above.excluded || filledFields.has(element) || twin.attributes.includes(" data-ajax-skip=");
  // A reader's pointer lands on the innermost element. A delegated listener may want the one that holds the data.
  const wraps =
    above.lining === twin || (click === "strong" && !whole && (own & CLICK || !/ data-(?!v-)/.test(twin.attributes)));
  const lining = wraps && tag !== "svg" ? onlyChild(twin) : null;
  twin.evidence = {
    delegated,
    pointer,
    strong: click === "strong",
    enclosed: above.enclosed || whole,
    excluded,
    lining,
  };

  /** @type {Map<string, boolean>} */
  const events = new Map();
  if (excluded) return events;
  const handle = cursor?.endsWith("-resize");
  const isCaption = click === "weak" && !pointer && element.closest("[role=tooltip], pre, code, kbd") !== null;
  if (click && !handle && !isCaption) events.set("click", click === "weak");
  const isList = / role="(menu|listbox)"/.test(twin.attributes);
  if (own & HOVER && !handle && !isList && !/^(html|body|option)$/.test(tag) && textOf(twin, 200, 40) !== null)
    events.set("hover", false);
  // Some pages hold back their scripts until the first sign of a reader, be it the pointer or a key.
  const mayWait = tag === "html" && (!departure.exploring || twin.offered?.has("hover"));
  if (mayWait && handledByPage() & (MOVE | HOVER) && handledByPage() & KEY) events.set("hover", false);
  if (tag === "option" && isChoice(twin)) events.set("select", false);
  if (scrollEvidence(twin, own)) events.set("scroll", false);
  for (const event of requestedEvents(twin, events)) events.set(event, false);
  return events;
}

/** An option is worth choosing unless its form is for writing. @param {Twin} twin */
function isChoice({ element }) {
  const select = element.closest("select");
  return !!select && !select.disabled && (!!select.onchange || !select.form || !isForWriting(select.form));
}

/**
 * Whether a form holds what someone has written, or is meant to.
 * A quantity is no writing, nor is one empty field, as for an engraving.
 * @param {HTMLFormElement} form
 */
export function isForWriting(form) {
  if (!isPosted(form) || formKind(form) !== "typed") return false;
  const fields = /** @type {HTMLInputElement[]} */ ([...Element.prototype.querySelectorAll.call(form, TYPED_FIELDS)]);
  const others = fields.filter((it) => it.type !== "number" && !(it.type === "text" && /^\d{0,2}$/.test(it.value)));
  const isNote = fields.length < 3 && others.length === 1 && others[0].type === "textarea" && !others[0].value;
  return others.length > 0 && !isNote;
}

const TYPED_FIELDS =
  "textarea, input:not([type=hidden], [type=submit], [type=button], [type=radio], [type=checkbox], [type=image], [type=reset])";

/** The value of Control.form. A field's name can hide any property of its form. @param {HTMLFormElement | null | undefined} form */
export function formKind(form) {
  if (!form) return "";
  const { closest, querySelector, querySelectorAll } = Element.prototype;
  const fields = /** @type {HTMLInputElement[]} */ ([...querySelectorAll.call(form, TYPED_FIELDS)]);
  if (fields.some((field) => /^(textarea|password|email|file)$/.test(field.type))) return "typed";
  if (fields.length) {
    if (closest.call(form, "search, [role=search]") || fields.some((field) => field.type === "search")) return "search";
    return fields.some((field) => field.value) ? "typed" : "blank";
  }
  if (isPosted(form)) return querySelector.call(form, "select") ? "selects" : "post";
  return querySelector.call(form, "select, [type=radio], [type=checkbox]") ? "choices" : "get";
}

/** @param {HTMLFormElement} form */
const isPosted = (form) => attribute(form, "method")?.toLowerCase() === "post";
