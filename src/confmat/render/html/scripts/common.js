// These scripts show, sort and filter what Python computed. They hold no metric's formula, and set text only as text.
const data = JSON.parse(document.getElementById("data").textContent);

function add(parent, tag, text = "", attributes = {}) {
  const isDrawn = tag === "svg" || parent instanceof SVGElement;
  const element = isDrawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  element.textContent = text;
  return parent.appendChild(set(element, attributes));
}

function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

// A list whose items are all alike holds only the first.
const item = (list, place) => data.lists[list][place] ?? data.lists[list][0];
const numberIn = (text) => parseFloat(text.replaceAll(",", "").replace("−", "-").replace("inf", "Infinity"));
const grouped = (number) => number.toLocaleString("en", { maximumFractionDigits: 2 });
const plain = (text) => text.trim().toLowerCase();
