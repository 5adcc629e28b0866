const FIRST_ERRORS = 8; // as in the style sheet

// What stands beside a matrix: one cell's counts and examples, or one class's confusions.
function makePanel(panel, matrix, cellAt, layer) {
  const { size } = matrix;
  const nameOf = (place) => item(matrix.names, place);
  const table = panel.closest("section").querySelector("table");
  let chosen = null;

  const buttonOf = ({ row, column }) => table.querySelector(`[data-row="${row}"][data-column="${column}"]`);

  function line(title, text) {
    add(add(panel, "p", `${title}: `), "b", text, { dir: "auto" });
  }

  function drawCell({ row, column }) {
    const cell = cellAt.get(`${row},${column}`);
    line("Actual", nameOf(row));
    line("Predicted", nameOf(column));
    if (cell === undefined) add(panel, "p", matrix.partial ? "No rows, or too few for this page." : "No rows.");
    else for (const each of matrix.layers) line(each.title, item(each.texts, cell));
    const examples = matrix.examples[cell];
    if (!examples) return;
    add(panel, "h3", "Examples");
    const list = add(panel, "ul", "", { class: "examples", tabindex: 0 });
    for (const [text, said] of examples.texts) {
      const entry = add(list, "li");
      add(entry, "span", text, { dir: "auto" });
      if (said) add(add(entry, "span", "It answered: ", { class: "said" }), "bdi", said);
    }
    if (examples.left_out) add(panel, "p", `The page has no room for ${examples.left_out} more.`, { class: "note" });
  }

  // Every error in the class's row or column, the largest first.
  function drawErrors(title, place, own, partners, total) {
    const all = own.flatMap((each, cell) => (each === place ? [cell] : []));
    const amount = (cell) => Math.abs(item(layer().numbers, cell));
    const errors = all.filter((cell) => partners[cell] !== place && amount(cell)).sort((one, other) => amount(other) - amount(one));
    const inAll = remainder(layer(), total, all.filter((cell) => partners[cell] === place));
    const box = add(panel, "div", "", { class: "errors" });
    add(box, "h4", `${title} (${inAll} in all)`);
    const list = add(box, "ol", "", { class: "short" });
    for (const cell of errors) {
      const entry = add(list, "li");
      if (partners[cell] < size) add(entry, "button", nameOf(partners[cell]), { dir: "auto", "data-class": partners[cell] });
      else add(entry, "span", nameOf(size));
      add(entry, "b", ` ${item(layer().counts, cell)}`);
    }
    if (errors.length > FIRST_ERRORS) {
      const more = add(box, "button", `and ${grouped(errors.length - FIRST_ERRORS)} more: show them all`, { class: "more" });
      more.addEventListener("click", () => {
        list.className = "";
        more.hidden = true;
        list.children[FIRST_ERRORS].querySelector("button")?.focus();
      });
    }
    const rest = remainder(layer(), total, all);
    if (rest !== "0") add(box, "p", `${rest} more, in cells too small for this page.`, { class: "note" });
  }

  function drawClass({ place }) {
    const { margins, totals, title, signed } = layer();
    add(add(panel, "h3"), "bdi", nameOf(place));
    if (matrix.layers[0].numbers !== matrix.layers.at(-1).numbers || signed) add(panel, "p", title, { class: "note" });
    if (margins) add(panel, "p", `${item(totals, place)} actual, recall ${item(margins[0], place)}; ${item(totals, size + place)} predicted, precision ${item(margins[1], place)}`, { class: "note" });
    drawErrors("What it is taken for", place, matrix.rows, matrix.columns, place);
    drawErrors("What is taken for it", place, matrix.columns, matrix.rows, size + place);
  }

  // A cell that has left the matrix leaves the panel too.
  function refresh() {
    if (chosen && "row" in chosen && table.rows.length && !buttonOf(chosen)) chosen = null;
    table.querySelector("[aria-current]")?.removeAttribute("aria-current");
    panel.replaceChildren();
    panel.className = `panel ${!chosen ? "hint" : "row" in chosen ? "of-cell" : "of-class"}`;
    if (!chosen) {
      if (size > 2) add(panel, "p", "Click a cell for its counts, or a class's name for what it is confused with.");
    } else if ("row" in chosen) {
      buttonOf(chosen)?.setAttribute("aria-current", true);
      drawCell(chosen);
    } else {
      drawClass(chosen);
    }
  }

  function choose(what) {
    chosen = what;
    refresh();
  }

  return { refresh, clear: () => choose(null), showCell: (row, column) => choose({ row, column }), showClass: (place) => choose({ place }) };
}
