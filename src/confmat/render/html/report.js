"use strict";
// This script shows, sorts and filters what Python computed. It holds no formula, and sets text only as text.
const data = JSON.parse(document.getElementById("data").textContent);
const MOST_SHOWN = 24;
const UNANSWERED = "(unanswered)";

function add(parent, tag, text = "", attributes = {}) {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function explain(metric, part, whole, label) {
  return data.explanations[metric].replace(/\{(\w+)\}/g, (_, name) => ({ part, whole, label })[name]);
}

function holds(name, input) {
  return name.toLowerCase().includes(input.value.trim().toLowerCase());
}

function setUpMatrix(section, matrix) {
  const [mode, order, search, table, detail, scope, canvas] = [".mode", ".order", ".search", "table", ".detail", ".scope", "canvas"].map((selector) => section.querySelector(selector));
  const size = matrix.names.length;
  const cellAt = new Map(matrix.rows.map((row, cell) => [`${row},${matrix.columns[cell]}`, cell]));
  const nameOf = (place) => (place < size ? matrix.names[place] : UNANSWERED);
  let picked = [];

  // What was sought, then the classes that it is confused with. Cells come largest first.
  function withPartners(sought) {
    const own = new Set(sought.slice(0, MOST_SHOWN));
    const chosen = new Set(own);
    matrix.rows.forEach((row, cell) => {
      const column = matrix.columns[cell];
      if (chosen.size < MOST_SHOWN && column < size && (own.has(row) || own.has(column))) chosen.add(row).add(column);
    });
    return chosen;
  }

  function shownClasses() {
    const ordered = matrix.orders[order.value];
    const sought = search.value.trim() ? ordered.filter((place) => holds(matrix.names[place], search)) : picked;
    const partial = matrix.partial ? " The smallest cells are left out of this page." : "";
    let chosen = new Set(ordered);
    scope.textContent = partial;
    if (search.value.trim() || picked.length) {
      chosen = withPartners(sought);
      scope.textContent = sought.length ? `Showing ${Math.min(sought.length, MOST_SHOWN)} of ${sought.length} found, with the classes that they are confused with.${partial}` : "No class has that in its name.";
    } else if (size > MOST_SHOWN) {
      const ranked = order.value === "worst" || order.value === "size";
      chosen = new Set((ranked ? ordered : matrix.orders.confused).slice(0, MOST_SHOWN));
      scope.textContent = `Showing ${ranked ? `the first ${MOST_SHOWN}` : `the ${MOST_SHOWN} in the largest confusions`}, of ${size.toLocaleString("en")} classes. Search, or click the overview, to see others.${partial}`;
    }
    return [ordered.filter((place) => chosen.has(place)), new Set(sought)];
  }

  function draw() {
    const [rows, sought] = shownClasses();
    const columns = matrix.unanswered && rows.length ? [...rows, size] : rows;
    const room = rows.length <= 3 ? 14 : rows.length <= 12 ? 6 : 2;
    table.className = `grid ${rows.length <= 3 ? "few" : rows.length <= 12 ? "some" : ""} ${columns.some((place) => nameOf(place).length > room) ? "upright" : ""}`;
    table.replaceChildren();
    const head = add(table, "tr");
    add(head, "th", matrix.tags ? "Given in its place →\nActual ↓" : "Predicted →\nActual ↓", { class: "corner" });
    for (const column of columns) add(add(head, "th", "", { scope: "col" }), "span", nameOf(column), { title: nameOf(column), class: sought.has(column) ? "found" : "" });
    if (matrix.margins) add(add(head, "th", "", { scope: "col", class: "margin" }), "span", "recall");
    for (const row of rows) {
      const line = add(table, "tr");
      add(line, "th", nameOf(row), { scope: "row", title: nameOf(row), class: sought.has(row) ? "found" : "" });
      for (const column of columns) drawCell(line, row, column, rows.length);
      if (matrix.margins) add(line, "td", matrix.margins[0][row], { class: "margin" });
    }
    if (matrix.margins && rows.length) {
      const foot = add(table, "tr");
      add(foot, "th", "precision", { scope: "row", class: "margin" });
      for (const column of rows) add(foot, "td", matrix.margins[1][column], { class: "margin" });
    }
    table.querySelector("button")?.setAttribute("tabindex", 0);
    if (size > MOST_SHOWN) drawOverview();
  }

  function drawCell(line, row, column, shown) {
    const cell = cellAt.get(`${row},${column}`);
    const text = cell === undefined ? (shown <= 12 && !matrix.partial ? "0" : "") : matrix.texts[mode.value][cell];
    const label = `actual ${nameOf(row)}, predicted ${nameOf(column)}: ${text || "none"}`;
    const box = add(line, "td", "", { class: `s${cell === undefined ? 0 : matrix.shades[mode.value][cell]}` });
    const button = add(box, "button", "", { type: "button", tabindex: -1, "aria-label": label, "data-row": row, "data-column": column });
    if (matrix.titles?.[row][column]) add(button, "small", matrix.titles[row][column]);
    add(button, shown <= 3 ? "b" : "span", text);
  }

  function drawOverview() {
    const side = (canvas.width = canvas.height = 640);
    const context = canvas.getContext("2d");
    const style = getComputedStyle(canvas);
    const hues = ["--right-tint", "--wrong-tint"].map((name) => style.getPropertyValue(name));
    const at = new Map(matrix.orders[order.value].map((place, position) => [place, (position * side) / size]));
    for (let cell = matrix.rows.length - 1; cell >= 0; cell--) {
      const shade = matrix.shades[mode.value][cell];
      const width = Math.max(side / size, shade < 0 ? 0.5 - shade : 1.5);
      context.fillStyle = hues[Number(shade < 0)];
      context.globalAlpha = shade ? 0.15 + Math.abs(shade) / 10 : 0;
      if (at.has(matrix.columns[cell])) context.fillRect(at.get(matrix.columns[cell]), at.get(matrix.rows[cell]), width, width);
    }
    canvas.hidden = false;
  }

  function showCell(button) {
    for (const other of table.querySelectorAll("[aria-pressed], [tabindex='0']")) {
      other.removeAttribute("aria-pressed");
      other.tabIndex = -1;
    }
    button.setAttribute("aria-pressed", true);
    button.tabIndex = 0;
    const { row, column } = button.dataset;
    const cell = cellAt.get(`${row},${column}`);
    detail.replaceChildren();
    add(add(detail, "p", "Actual: "), "b", nameOf(row));
    add(add(detail, "p", "Predicted: "), "b", nameOf(column));
    if (cell === undefined) add(detail, "p", matrix.partial ? "No rows, or too few for this page." : "No rows.");
    else for (const [name, texts] of Object.entries(matrix.texts)) add(add(detail, "p", `${matrix.modes[name]}: `), "b", texts[cell]);
    if (matrix.examples[cell]) {
      add(detail, "p", "Some of its rows:");
      const list = add(detail, "ul");
      for (const example of matrix.examples[cell]) add(list, "li", example);
    }
  }

  table.addEventListener("click", (event) => event.target.closest("button") && showCell(event.target.closest("button")));
  table.addEventListener("keydown", (event) => {
    const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    const box = event.target.closest("td");
    if (!step || !box) return;
    event.preventDefault();
    const next = table.rows[box.parentNode.rowIndex + step[0]]?.cells[box.cellIndex + step[1]]?.querySelector("button");
    if (next) {
      showCell(next);
      next.focus();
    }
  });
  canvas.addEventListener("click", (event) => {
    const under = (offset, length) => matrix.orders[order.value][Math.min(size - 1, Math.floor((offset / length) * size))];
    picked = [...new Set([under(event.offsetY, canvas.clientHeight), under(event.offsetX, canvas.clientWidth)])];
    search.value = "";
    draw();
  });
  search.addEventListener("input", () => {
    picked = [];
    draw();
  });
  for (const control of [mode, order]) control.addEventListener("change", draw);
  if (size > MOST_SHOWN) order.value = "cluster";
  draw();
}

function setUpClasses(section, matrix) {
  const [body, filter, explained] = ["tbody", ".filter", ".explained"].map((selector) => section.querySelector(selector));
  const rows = [...body.rows];
  const headers = [...section.querySelectorAll("thead th")];
  const byName = new Intl.Collator("en", { numeric: true }).compare;
  const numberIn = (row, column) => Number(row.cells[column].firstChild.textContent.replaceAll(",", "").replace("inf", "Infinity"));
  headers.forEach((header, column) =>
    header.addEventListener("click", () => {
      const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const other of headers) other.removeAttribute("aria-sort");
      header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const keyed = rows.map((row) => [column ? numberIn(row, column) : row.cells[0].textContent, row]);
      keyed.sort(([a], [b]) => (column ? Number.isNaN(a) - Number.isNaN(b) || sign * (a - b) : sign * byName(a, b)));
      body.append(...keyed.map(([, row]) => row));
    }),
  );
  filter.addEventListener("input", () => rows.forEach((row) => (row.hidden = !holds(row.cells[0].textContent, filter))));
  function showClass(place) {
    explained.replaceChildren();
    for (const [metric, parts] of Object.entries(matrix.parts)) {
      const line = add(explained, "p");
      add(line, "b", `${metric}: `);
      line.append(explain(metric, ...parts[place], `"${matrix.names[place]}"`));
    }
  }
  body.addEventListener("click", (event) => event.target.matches("button") && showClass(event.target.value));
  if (!matrix.titles) showClass(matrix.orders.worst[0]);
}

function setUpSlider(view, slider) {
  const input = view.querySelector("input[type=range]");
  function show() {
    const stop = input.valueAsNumber;
    view.querySelector("output").textContent = slider.thresholds[stop];
    view.querySelector(".flagged").textContent = slider.flagged[stop];
    input.setAttribute("aria-valuetext", slider.thresholds[stop]);
    for (const cell of view.querySelectorAll("[data-cell]")) cell.textContent = slider.cells[cell.dataset.cell][stop];
    for (const card of view.querySelectorAll("[data-metric]")) {
      const [value, bounds, part, whole] = slider.metrics[card.dataset.metric][stop];
      card.querySelector("b").textContent = value;
      card.querySelector("span").textContent = bounds;
      card.querySelector(".why").textContent = explain(card.dataset.metric, part, whole, slider.label);
    }
    for (const mark of view.querySelectorAll(".mark")) {
      const place = slider.marks[mark.closest("figure").dataset.chart][stop];
      const attributes = Array.isArray(place) ? { cx: place[0], cy: place[1] } : { x1: place, x2: place };
      for (const [name, value] of Object.entries(attributes)) mark.setAttribute(name, value);
    }
  }
  input.addEventListener("input", show);
  show();
}

const views = [...document.querySelectorAll(".view")];
const ready = new Set();
function showView(place) {
  views.forEach((view, other) => (view.hidden = other !== place));
  if (ready.has(place)) return;
  ready.add(place);
  const [view, { matrix, slider }] = [views[place], data.views[place]];
  if (matrix) setUpMatrix(view.querySelector(".matrix"), matrix);
  if (view.querySelector(".classes")) setUpClasses(view.querySelector(".classes"), matrix);
  if (slider) setUpSlider(view, slider);
}
const picker = document.getElementById("group");
picker?.addEventListener("change", () => showView(Number(picker.value)));
showView(Number(picker?.value ?? 0));
