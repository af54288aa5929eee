// Small helpers for HTML and SVG elements. Text goes in as text, never as markup.

export const byId = (id) => document.getElementById(id);

export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
}

export function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  setAttributes(element, attributes);
  element.textContent = text;
  return parent.appendChild(element);
}
