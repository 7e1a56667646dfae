// Elements are made from text and never from markup, so whatever people type stays text.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter((child) => child || child === 0));
  return made;
}

// Somebody's name, in the colour that it has in the window.
export function person(name) {
  const sum = [...name].reduce((total, char) => total + char.codePointAt(0), 0);
  return element("bdi", `name person-${sum % 7}`, name);
}

// Changes nothing if the content is the same, so the focus stays where it is.
export function fill(parent, ...children) {
  children = children.filter(Boolean);
  children.forEach((child, index) => {
    const old = parent.children[index];
    if (!old) parent.append(child);
    else if (!old.isEqualNode(child)) {
      const focused = old === document.activeElement;
      old.replaceWith(child);
      if (focused) child.focus();
    }
  });
  while (parent.children.length > children.length) parent.lastElementChild.remove();
}

export function show(id) {
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== id;
}

export const sentence = (text) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
