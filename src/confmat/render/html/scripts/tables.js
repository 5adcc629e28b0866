function setUpTable(section) {
  const [body, filter, fold] = ["tbody", ".filter", ".fold"].map((selector) => section.querySelector(selector));
  const rows = [...body.rows];
  const headers = [...section.querySelectorAll("thead th")];
  const byName = new Intl.Collator("en", { numeric: true }).compare;

  function sortBy(header, column) {
    const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of headers) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const isText = header.classList.contains("text");
    const keyed = rows.map((row) => [isText ? row.cells[column].textContent : numberIn(row.cells[column].textContent.replace(/^[<>]/, "")), row]);
    keyed.sort(([one], [other]) => (isText ? sign * byName(one, other) : Number.isNaN(one) - Number.isNaN(other) || sign * (one - other)));
    body.append(...keyed.map(([, row]) => row));
    section.querySelector(".sorted").textContent = `Now sorted by “${header.textContent}”, ${sign > 0 ? "rising" : "falling"}.`;
  }

  headers.forEach((header, column) => header.querySelector("button")?.addEventListener("click", () => sortBy(header, column)));
  if (!fold) return;
  const [status, button] = fold.children;
  const whenFolded = status.textContent;
  let showsAll = false;

  function show() {
    const wanted = plain(filter.value);
    for (const row of rows) row.hidden = !plain(row.cells[0].textContent).includes(wanted);
    section.classList.toggle("folded", !wanted && !showsAll);
    const found = rows.filter((row) => !row.hidden).length;
    status.textContent = wanted ? `${grouped(found)} of ${grouped(rows.length)} rows have “${filter.value.trim()}” in their name.` : showsAll ? "" : whenFolded;
    button.hidden = Boolean(wanted);
    button.textContent = showsAll ? "Show fewer" : "Show all";
  }

  filter.addEventListener("input", show);
  button.addEventListener("click", () => {
    showsAll = !showsAll;
    show();
  });
}
