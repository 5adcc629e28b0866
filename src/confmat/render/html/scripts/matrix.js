const AT_A_TIME = 16;
const MOST_FOUND = 30;
const PRINTED_WIDTH = 680;

// How much of a total lies outside these cells. Sums of weights leave some rounding, which is no remainder.
function remainder(layer, total, cells) {
  const numbers = cells.map((cell) => item(layer.numbers, cell));
  const rest = numbers.reduce((left, number) => left - number, item(layer.sums, total));
  const isWhole = Number.isInteger(rest);
  if (!isWhole && Math.abs(rest) < 1e-7 * numbers.reduce((sum, number) => sum + Math.abs(number), 0)) return "0";
  const size = isWhole || Math.abs(rest) >= 0.1 ? grouped(Math.abs(rest)) : Math.abs(rest).toPrecision(2);
  return (rest < 0 ? "−" : rest > 0 && layer.signed ? "+" : "") + size;
}

// Returns the function that opens a class.
function setUpMatrix(section, matrix) {
  const [layers, order, search, table, scope, matches, key, canvas] = [".layer", ".order", ".search", "table", ".scope", ".matches", ".key", "canvas"].map((selector) => section.querySelector(selector));
  const { size } = matrix;
  const cellAt = new Map(matrix.rows.map((row, cell) => [`${row},${matrix.columns[cell]}`, cell]));
  const layer = () => matrix.layers[layers?.value ?? 0];
  const ordered = () => matrix.orders[order?.value ?? "labels"];
  const nameOf = (place) => item(matrix.names, place);
  const panel = makePanel(section.querySelector(".panel"), matrix, cellAt, layer);
  let sought = [];

  // What was sought, then the classes that it is most confused with. Cells come largest first.
  function withPartners() {
    const own = new Set(sought.slice(0, MOST_FOUND));
    const chosen = new Set(own);
    matrix.rows.forEach((row, cell) => {
      const column = matrix.columns[cell];
      if (chosen.size < AT_A_TIME && column < size && (own.has(row) || own.has(column))) chosen.add(row).add(column);
    });
    return [...chosen];
  }

  function shownClasses() {
    if (!search) return [ordered(), ""];
    const all = `of the ${grouped(matrix.classes)} classes`;
    if (sought.length || search.value.trim()) {
      const chosen = withPartners();
      const found = sought.length > MOST_FOUND ? `the first ${MOST_FOUND} of the ${grouped(sought.length)} that were found` : sought.length > 1 ? `the ${sought.length} that were asked for` : "the one that was asked for";
      const partners = chosen.length > sought.length ? `, and those most confused with ${sought.length > 1 ? "them" : "it"}` : "";
      const absent = size < matrix.classes ? `None of the ${grouped(size)} classes on this page has that in its name.` : "No class has that in its name.";
      return [chosen, sought.length ? `Showing ${chosen.length} ${all}: ${found}${partners}.` : absent];
    }
    const isRanked = order.value === "worst" || order.value === "size";
    const chosen = new Set((isRanked ? ordered() : matrix.orders.confused).slice(0, AT_A_TIME));
    return [ordered().filter((place) => chosen.has(place)), `Showing ${AT_A_TIME} ${all}: ${isRanked ? "the first in this order" : "those in the largest confusions"}.`];
  }

  function draw() {
    const [rows, which] = shownClasses();
    const hasOthers = rows.length < matrix.classes || matrix.partial;
    const others = matrix.partial ? "“Others” counts all the rest, with the smallest cells, which this page leaves out." : "“Others” counts all the rest.";
    scope.textContent = rows.length && hasOthers ? `${which} ${others}` : which;
    table.replaceChildren();
    key.replaceChildren();
    if (rows.length) drawGrid(rows, hasOthers);
    if (canvas) drawOverview();
    panel.refresh();
  }

  function drawGrid(rows, hasOthers) {
    const { totals, margins, unit } = layer();
    const columns = matrix.unanswered ? [...rows, size] : rows;
    const [kind, room] = rows.length <= 2 ? ["two", Infinity] : rows.length <= 5 ? ["few", innerWidth > 600 ? 12 : 5] : rows.length <= 10 ? ["some", 4] : ["many", 2];
    const unbroken = (name) => (kind === "few" && room > 5 ? name.split(" ") : [name]);
    const isUpright = rows.flatMap((place) => unbroken(item(matrix.headers, place))).some((word) => word.length > room);
    table.className = `grid ${kind}${isUpright ? " upright" : ""}`;
    const cellsIn = (keys) => keys.map((at) => cellAt.get(at)).filter((cell) => cell !== undefined);
    const header = (line, text, scope, style = "") => add(add(line, "th", "", { scope, class: style }), "span", text, { dir: "auto" });
    const head = add(table, "tr");
    add(head, "th", "Predicted →\nActual ↓", { class: "corner" });
    for (const column of columns) header(head, item(matrix.headers, column), "col", column === size ? "no-answer" : sought.includes(column) ? "found" : "").title = nameOf(column);
    for (const title of [hasOthers && "Others", "Total", margins && "Recall"]) if (title) header(head, title, "col", "total");
    for (const row of rows) {
      const line = add(table, "tr");
      const name = add(line, "th", "", { scope: "row", class: sought.includes(row) ? "found" : "" });
      if (size > 2) add(name, "button", item(matrix.headers, row), { dir: "auto", tabindex: -1, title: nameOf(row), "data-class": row });
      else add(name, "span", nameOf(row), { dir: "auto" });
      for (const column of columns) drawCell(line, row, column, kind);
      if (hasOthers) add(line, "td", remainder(layer(), row, cellsIn(columns.map((column) => `${row},${column}`))), { class: "total others" });
      add(line, "td", item(totals, row), { class: "total" });
      if (margins) add(line, "td", item(margins[0], row), { class: "total" });
    }
    const foot = (title, texts) => {
      const line = add(table, "tr");
      header(line, title, "row", "total");
      for (const text of texts) add(line, "td", text, { class: "total" });
    };
    if (hasOthers) foot("Others", columns.map((column) => remainder(layer(), size + column, cellsIn(rows.map((row) => `${row},${column}`)))));
    foot("Total", [...columns.map((column) => item(totals, size + column)), ...(hasOthers ? [""] : []), item(totals, 2 * size + 1)]);
    if (margins) foot("Precision", rows.map((column) => item(margins[1], column)));
    table.querySelector("td button").tabIndex = 0;
    table.style.setProperty("--printed", Math.min(1, PRINTED_WIDTH / table.offsetWidth));
    for (const { title, hue, top } of layer().key) {
      const entry = add(key, "span", `${title}: 0 `);
      add(entry, "i", "", { class: hue });
      entry.append(` ${top} ${unit}`);
    }
  }

  function drawCell(line, row, column, kind) {
    const cell = cellAt.get(`${row},${column}`);
    const isEmpty = cell === undefined || !item(layer().numbers, cell);
    const text = !isEmpty ? item(layer().texts, cell) : kind === "many" || (matrix.partial && cell === undefined) ? "" : "0";
    const title = matrix.titles?.[row][column];
    const box = add(line, "td", "", { class: `s${isEmpty ? 0 : item(layer().shades, cell)}` });
    const label = `Actual ${nameOf(row)}, predicted ${nameOf(column)}: ${title ?? ""} ${text || "none"}`;
    const button = add(box, "button", "", { tabindex: -1, "aria-label": label, "data-row": row, "data-column": column });
    if (title) add(button, "small", `${title} `);
    add(button, kind === "two" ? "b" : "span", text);
  }

  function drawOverview() {
    const side = (canvas.width = canvas.height = 640);
    const context = canvas.getContext("2d");
    const style = getComputedStyle(canvas);
    const hues = ["--right-tint", "--wrong-tint"].map((name) => style.getPropertyValue(name));
    const at = new Map(ordered().map((place, position) => [place, (position * side) / size]));
    for (let cell = matrix.rows.length - 1; cell >= 0; cell--) {
      const shade = item(layer().shades, cell);
      const width = Math.max(side / size, shade < 0 ? 0.5 - shade : 1.5);
      context.fillStyle = hues[Number(shade < 0)];
      context.globalAlpha = shade ? 0.15 + Math.abs(shade) / 10 : 0;
      if (at.has(matrix.columns[cell])) context.fillRect(at.get(matrix.columns[cell]), at.get(matrix.rows[cell]), width, width);
    }
  }

  function lookAt(places, opensFirst = true) {
    sought = places;
    if (opensFirst) panel.showClass(places[0]);
    else panel.clear();
    draw();
  }

  function find() {
    const wanted = plain(search.value);
    const found = wanted ? ordered().filter((place) => plain(nameOf(place)).includes(wanted)) : [];
    found.sort((one, other) => (plain(nameOf(other)) === wanted) - (plain(nameOf(one)) === wanted));
    matches.replaceChildren(found.length > 1 ? "Open a class:" : "");
    for (const place of found.length > 1 ? found.slice(0, MOST_FOUND) : []) add(matches, "button", item(matrix.headers, place), { class: "action", dir: "auto", "data-class": place });
    lookAt(found, found.length === 1 || (found.length > 0 && plain(nameOf(found[0])) === wanted));
  }

  function moveTo(button) {
    for (const other of table.querySelectorAll("[tabindex='0']")) other.tabIndex = -1;
    button.tabIndex = 0;
    button.focus();
    if (button.dataset.row) panel.showCell(Number(button.dataset.row), Number(button.dataset.column));
  }

  table.addEventListener("click", (event) => event.target.closest("td button") && moveTo(event.target.closest("button")));
  table.addEventListener("keydown", (event) => {
    const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    const box = event.target.closest("td, th");
    if (!step || !box) return;
    event.preventDefault();
    const next = table.rows[box.parentNode.rowIndex + step[0]]?.cells[box.cellIndex + step[1]]?.querySelector("button");
    if (next) moveTo(next);
  });
  canvas?.addEventListener("click", (event) => {
    const under = (offset, length) => ordered()[Math.min(size - 1, Math.floor((Math.max(offset, 0) / length) * size))];
    search.value = "";
    matches.replaceChildren();
    lookAt([...new Set([under(event.offsetY, canvas.clientHeight), under(event.offsetX, canvas.clientWidth)])]);
  });
  search?.addEventListener("input", find);
  for (const control of [layers, order]) control?.addEventListener("change", draw);
  const withExamples = Object.keys(matrix.examples).find((cell) => matrix.rows[cell] !== matrix.columns[cell]);
  if (withExamples) panel.showCell(matrix.rows[withExamples], matrix.columns[withExamples]);
  draw();

  return (place, from) => {
    if (search && !matches.contains(from)) {
      search.value = nameOf(place);
      matches.replaceChildren();
    }
    lookAt([place]);
    section.querySelector(".panel").focus();
  };
}
