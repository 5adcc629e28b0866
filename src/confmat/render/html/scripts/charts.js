const SIDE = 300;

// `slider` is the view's, if it has one. The lines then run through its stops.
function drawChart(parent, chart, slider) {
  const [title, across, up] = data.lists[chart.frame];
  const share = ([, [low, high]], value) => (value - low) / (high - low);
  const xOf = (value) => SIDE * share(across, value);
  const yOf = (value) => SIDE * (1 - share(up, value));
  const lines = chart.lines.map((line) => {
    const length = Math.max(...[line.x, line.y, line.at ?? line.x].map((list) => data.lists[list].length));
    const points = Array.from({ length }, (_, place) => [xOf(numberIn(item(line.x, place))), yOf(numberIn(item(line.y, place)))]);
    return { ...line, points };
  });
  const isDrawn = ([x, y]) => Number.isFinite(x + y);
  const followsSlider = slider && lines[0].at !== undefined;
  const figure = add(parent, "figure");
  add(figure, "figcaption", title);
  const svg = add(figure, "svg", "", { viewBox: "-76 -10 400 358", role: "img", tabindex: 0, "aria-label": `${title}: ${up[0]} against ${across[0]}` });
  const legend = add(figure, "ul", "", { class: "legend" });
  const readout = add(figure, "p", "", { class: "readout", "aria-live": "polite" });

  function addToLegend(name, style) {
    const entry = add(legend, "li");
    add(entry, "i", "", { class: style });
    entry.append(name);
  }

  function drawAxes() {
    for (const [value, text] of across[2]) {
      add(svg, "path", "", { class: "rule", d: `M${xOf(value)} 0V${SIDE}` });
      add(svg, "text", text, { x: xOf(value), y: SIDE + 19, "text-anchor": "middle" });
    }
    for (const [value, text] of up[2]) {
      add(svg, "path", "", { class: "rule", d: `M0 ${yOf(value)}H${SIDE}` });
      add(svg, "text", text, { x: -7, y: yOf(value) + 4, "text-anchor": "end" });
    }
    add(svg, "text", across[0], { x: SIDE / 2, y: SIDE + 42, "text-anchor": "middle" });
    const hasWideTicks = up[2].some(([, text]) => text.length > 5);
    if (!hasWideTicks) add(svg, "text", up[0], { transform: "rotate(-90)", x: -SIDE / 2, y: -54, "text-anchor": "middle" });
  }

  function pathOf({ points, steps }) {
    return points.map(([x, y], place) => {
      const before = points[place - 1] ?? [NaN, NaN];
      if (!isDrawn([x, y])) return "";
      if (steps === "pre" && Number.isFinite(before[0])) return `${isDrawn(before) ? "L" : "M"}${before[0]} ${y}H${x}`;
      if (!isDrawn(before)) return `M${x} ${y}`;
      return steps === "post" ? `H${x}V${y}` : `L${x} ${y}`;
    }).join("");
  }

  function drawLine(area, line, style) {
    add(area, "path", "", { class: `line ${style}`, d: pathOf(line) });
    if (line.bounds === undefined) return;
    line.points.forEach(([x, y], place) => {
      const [low, high] = item(line.bounds, place).split(" to ").map(numberIn).map(yOf);
      if (Number.isFinite(low)) add(area, "path", "", { class: `line whisker ${style}`, d: `M${x} ${low}V${high}` });
      add(area, "circle", "", { class: style, cx: x, cy: y, r: 3.5 });
    });
  }

  drawAxes();
  // It cuts off what lies outside the axes.
  const area = add(svg, "svg", "", { x: -7, y: -7, width: SIDE + 14, height: SIDE + 14, viewBox: `-7 -7 ${SIDE + 14} ${SIDE + 14}` });
  lines.forEach((line, place) => {
    drawLine(area, line, `c${place}`);
    addToLegend(line.name, `c${place}`);
  });
  if (chart.guide !== undefined) {
    const [name, left, right] = data.lists[chart.guide];
    add(area, "path", "", { class: "guide", d: `M0 ${yOf(left)}L${SIDE} ${yOf(right)}` });
    addToLegend(name, "guide");
  }
  if (chart.mark) {
    const [name, x, y] = chart.mark;
    if (y === null) add(area, "path", "", { class: "chosen", d: `M${xOf(x)} 0V${SIDE}` });
    else add(area, "circle", "", { class: "chosen", cx: xOf(x), cy: yOf(y), r: 8 });
    addToLegend(name, y === null ? "chosen" : "chosen ring");
  }
  const marks = add(area, "g");
  let pointed = null;

  // A chart by threshold reads all its lines at once.
  function read(at) {
    pointed = at;
    marks.replaceChildren();
    readout.textContent = "";
    if (!at) return;
    const { line, place } = at;
    for (const each of chart.by_threshold ? lines : [line]) {
      if (isDrawn(each.points[place])) add(marks, "circle", "", { class: "mark", cx: each.points[place][0], cy: each.points[place][1], r: 5 });
    }
    const threshold = line.at === undefined ? null : followsSlider ? slider.textAt(place) : item(line.at, place);
    const where = threshold === null ? "" : threshold ? `Threshold ${threshold}: ` : "Flagging nothing: ";
    const bounds = line.bounds !== undefined && item(line.bounds, place) ? ` (${item(line.bounds, place)})` : "";
    const values = chart.by_threshold ? lines.map((each) => `${each.name} ${item(each.y, place)}`) : [`${across[0]} ${item(line.x, place)}`, `${up[0]} ${item(line.y, place)}${bounds}`];
    readout.textContent = `${lines.length > 1 && !chart.by_threshold ? `${line.name}. ` : ""}${where}${values.join("; ")}`;
  }

  function nearest(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    let best = { distance: Infinity };
    for (const line of lines) {
      line.points.forEach((point, place) => {
        const distance = Math.hypot(point[0] - x, chart.by_threshold ? 0 : point[1] - y);
        if (distance < best.distance) best = { line, place, distance };
      });
    }
    return best.line ? best : null;
  }

  const rest = () => read(followsSlider ? { line: lines[0], place: slider.stop() } : null);
  const choose = () => followsSlider && pointed && slider.moveTo(pointed.place);
  svg.addEventListener("pointermove", (event) => read(nearest(event)));
  svg.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && rest());
  svg.addEventListener("click", (event) => {
    read(nearest(event));
    choose();
  });
  svg.addEventListener("keydown", (event) => {
    if (event.key === "Enter") choose();
    const [along, between] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key] ?? [];
    if (along === undefined) return;
    event.preventDefault();
    const line = lines.at((Math.max(lines.indexOf(pointed?.line), 0) + between) % lines.length);
    const place = (pointed?.place ?? 0) + (chart.by_threshold ? -along : along);
    read({ line, place: Math.min(Math.max(place, 0), line.points.length - 1) });
  });
  if (followsSlider) slider.onMove(rest);
  rest();
}

function setUpCharts(section, sets, slider) {
  const [picker, parent] = ["select", ".charts"].map((selector) => section.querySelector(selector));
  function draw() {
    parent.replaceChildren();
    for (const chart of sets[picker?.value ?? 0]) drawChart(parent, chart, slider);
  }
  picker?.addEventListener("change", draw);
  draw();
}
