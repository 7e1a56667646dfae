// Views describe the page, and `patch` changes only what differs, so that focus, typing and
// fingers stay where they are. Nothing is made from markup: whatever people type stays text.

/**
 * @typedef {Record<string, any>} Props Attributes, `on…` listeners, `style`, `value`, and a `key`
 *   that tells one thing from another in the same place.
 * @typedef {Tag | Node | string | number | boolean | null | undefined} Leaf
 * @typedef {Leaf | Children} Child
 * @typedef {Child[]} Children
 */

class Tag {
  /** @param {string} selector @param {Props} props @param {Children} children */
  constructor(selector, props, children) {
    this.selector = selector;
    this.props = props;
    this.children = children;
  }
}

/**
 * @param {string} selector Such as "p.note".
 * @param {Props | Child} [first]
 * @param {Children} rest
 */
export function h(selector, first, ...rest) {
  if (first?.constructor === Object) return new Tag(selector, /** @type {Props} */ (first), rest);
  return new Tag(selector, {}, [/** @type {Child} */ (first), ...rest]);
}

/** What each element was last made to look like. @type {WeakMap<Node, Tag>} */
const drawn = new WeakMap();

/** @param {HTMLElement} element @param {Tag} tag */
function update(element, tag) {
  const before = drawn.get(element)?.props ?? {};
  drawn.set(element, tag);
  patch(element, tag.children);
  for (const name of Object.keys({ ...before, ...tag.props })) {
    const value = tag.props[name];
    if (value === before[name] || name === "key") continue;
    if (name.startsWith("on")) Reflect.set(element, name, value ? redrawing(value) : null);
    else if (name === "value") Reflect.set(element, name, value ?? "");
    else if (name === "class")
      element.className = [...tag.selector.split(".").slice(1), value || ""].join(" ");
    else if (name === "style") {
      for (const it of Object.keys({ ...before.style, ...value }))
        element.style.setProperty(it, value?.[it] ?? "");
    } else if (value === false || value === undefined || value === null)
      element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : value);
  }
}

/** @param {(event: Event) => unknown} listener */
const redrawing = (listener) => (/** @type {Event} */ event) => {
  listener(event);
  redraw();
};

/** @param {Tag} tag */
function create(tag) {
  const [name, ...classes] = tag.selector.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  if (tag.props.autofocus) queueMicrotask(() => element.focus());
  return element;
}

/** @param {Node | undefined} old @param {Leaf} wanted @returns {Node} */
function nodeFor(old, wanted) {
  if (wanted instanceof Node) return wanted;
  if (wanted instanceof Tag) {
    const was = old && drawn.get(old);
    const same = was?.selector === wanted.selector && was.props.key === wanted.props.key;
    const element = same ? /** @type {HTMLElement} */ (old) : create(wanted);
    update(element, wanted);
    return element;
  }
  // What is left out keeps its place as empty text, so its neighbours keep theirs.
  const text = typeof wanted === "string" || typeof wanted === "number" ? String(wanted) : "";
  if (!(old instanceof Text)) return new Text(text);
  if (old.data !== text) old.data = text;
  return old;
}

/** @param {Child} child @returns {Leaf[]} */
const leaves = (child) => (Array.isArray(child) ? child.flatMap(leaves) : [child]);

/** @param {Element} parent @param {Child} children */
export function patch(parent, children) {
  const wanted = leaves(children);
  wanted.forEach((child, index) => {
    const old = parent.childNodes[index];
    const node = nodeFor(old, child);
    if (!old) parent.append(node);
    else if (node !== old) old.replaceWith(node);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

/** @type {(() => void)[]} */
const painters = [];
let due = false;

/** @param {() => void} painter */
export const onRedraw = (painter) => painters.push(painter);

/** Something has changed. Many calls make one redraw. */
export function redraw() {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    for (const painter of painters) painter();
  });
}
