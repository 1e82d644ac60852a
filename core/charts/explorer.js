// The live explorer. Python has computed every count and score; this looks them up and draws them.
//
// A Plotly redraw takes longer than a frame. So while a slider moves, lines are overlays and dots go on a canvas,
// and Plotly is told the new positions once the hand rests.

const REST_MILLISECONDS = 200;
const GROUPED = new Intl.NumberFormat("en");

const CAUTION = "A setting picked from a heatmap flatters itself: look at its held-out scores before you quote it.";

// A slider's values need not be whole numbers. Grids and heatmaps count them by notch.
function notchesOf({ sliders }, setting) {
  return sliders.map(({ name, values }) => {
    const notch = values.findIndex((value) => value >= setting[name]);
    return notch < 0 ? values.length - 1 : notch;
  });
}

const settingAt = ({ sliders }, notches) => Object.fromEntries(sliders.map(({ name, values }, i) => [name, values[notches[i]]]));
const cutOf = (data, setting) => data.sliders[1].cuts[notchesOf(data, setting)[1]];

// What the first slider does not change is sent only once.
const rowOf = (rows, data, setting) => rows[rows.length > 1 ? notchesOf(data, setting)[0] : 0];

function countsAt(data, grid, setting) {
  const [across, up] = notchesOf(data, setting);
  return Object.fromEntries(Object.entries(data.grids[grid]).map(([name, own]) => [name, own?.[across] ? own[across][up] : own]));
}

const fractionOf = ({ part, whole }, counts) => [part, whole].map((names) => names.reduce((sum, name) => sum + (counts[name] ?? NaN), 0));

function metricText(metric, counts) {
  const [[part, whole], scale] = [fractionOf(metric, counts), 10 ** metric.digits];
  if (!whole || Number.isNaN(part)) return "undefined";
  if (!metric.digits) return String(Number((part / whole).toPrecision(3)));
  // A half goes up, as in words.py. In whole numbers, since the float for 29 of 200 lies below 0.145.
  return (Math.floor((2 * scale * part + whole) / (2 * whole)) / scale).toFixed(metric.digits);
}

// Changing a text node in place spares the browser a pass over the page's style rules.
function write(node, text) {
  if (!node.firstChild) node.append(text);
  else if (node.firstChild.data !== String(text)) node.firstChild.data = text;
}

function outcomesAt(data, setting) {
  const [above, cut] = [rowOf(data.rows.above, data, setting), cutOf(data, setting)];
  return rowOf(data.rows.scores, data, setting).map((score, i) => (score > cut ? above : data.rows.below)[i]);
}

// A line over a chart at a value on its x or y axis.
function createRule(chart, axisName, className) {
  const line = element("div", { class: `vd-rule ${className}` });
  chart.frame.append(line);
  return (value) => {
    const { xaxis, yaxis } = chart.plot._fullLayout ?? {};
    if (!xaxis?._length) return;
    const upright = axisName === "x";
    const left = xaxis._offset + (upright ? xaxis.l2p(value) : 0);
    const top = yaxis._offset + (upright ? 0 : yaxis.l2p(value));
    const size = upright ? `height:${yaxis._length}px` : `width:${xaxis._length}px`;
    line.style.cssText = `${size};transform:translate(${left}px,${top}px)`;
  };
}

function ruleShape(axisName, value, colour) {
  const other = axisName === "x" ? "y" : "x";
  const across = { [`${other}ref`]: "paper", [`${other}0`]: 0, [`${other}1`]: 1 };
  return { type: "line", [`${axisName}0`]: value, [`${axisName}1`]: value, ...across, line: { color: colour, width: 1.5 } };
}

function createSliders(data, setting, onMove, onRelease) {
  const slider = ({ name, label, about, values }) => {
    const output = element("output");
    const input = element("input", { type: "range", min: 0, max: values.length - 1, "aria-label": label, onchange: onRelease });
    input.addEventListener("input", () => onMove({ [name]: values[input.valueAsNumber] }));
    const paint = () => {
      input.value = values.indexOf(setting[name]);
      input.ariaValueText = setting[name];
      write(output, setting[name]);
    };
    return { paint, node: element("div", { title: about }, element("b", {}, label), input, output) };
  };
  const parts = data.sliders.filter(({ isIdle }) => !isIdle).map(slider);
  const widest = Math.max(...data.sliders[1].values.map((value) => String(value).length));
  const node = element("div", { class: "vd-sliders", style: `--digits:${widest}ch` }, ...parts.map((part) => part.node));
  return { node, paint: () => parts.forEach((part) => part.paint()) };
}

function createBoard(data, setting, host) {
  let chosen = null;
  const numbers = {};
  const list = element("div", { class: "vd-cell-list", "aria-live": "polite" });
  const onPage = (outcome) => outcomesAt(data, setting).flatMap((own, i) => (own === outcome ? [i] : []));
  const cell = ({ name, label }) => {
    numbers[name] = element("b", { "data-count": name });
    const choose = () => {
      // Where some of them are not on this page of dots, the whole list is opened.
      if (host.href({ outcome: name }) && onPage(name).length < countsAt(data, 0, setting)[name]) return host.open({ outcome: name });
      chosen = chosen === name ? null : name;
      paint();
    };
    const attributes = { type: "button", style: `--colour:${data.colours[name]}`, title: `List these ${data.noun}s`, onclick: choose };
    return element("button", attributes, numbers[name], label);
  };
  const cells = data.board.cells.map((one) => (one.name ? cell(one) : element("span", {}, one)));
  const grid = element("div", { class: "vd-matrix", style: `grid-template-columns:${data.board.columns}` }, ...cells);
  const metrics = data.board.metrics.map((metric) => {
    numbers[metric] = element("b", { "data-metric": metric });
    return element("div", { title: data.metrics[metric].about }, element("span", {}, metric), numbers[metric]);
  });

  const link = (text, target) => {
    const follow = (event) => event.ctrlKey || event.metaKey || (event.preventDefault(), host.open(target));
    const href = host.href(target);
    return href ? element("a", { href, onclick: follow }, text) : element("b", {}, text);
  };
  function paintList(total) {
    const { names, claims } = data.rows;
    const rows = onPage(chosen).map((i) => element("div", {}, link(names[i], { tree: names[i] }), ` ${claims[i]}`));
    const all = host.href({ outcome: chosen }) ? `All ${GROUPED.format(total)}` : `${GROUPED.format(total)} in all`;
    const rest = total > rows.length ? [link(all, { outcome: chosen })] : [];
    list.replaceChildren(...(total ? [...rows, ...rest] : ["None at this setting."]));
  }
  function paint() {
    const counts = countsAt(data, 0, setting);
    for (const [name, node] of Object.entries(numbers)) {
      write(node, name in data.metrics ? metricText(data.metrics[name], counts) : GROUPED.format(counts[name]));
      if (!(name in data.metrics)) node.parentNode.setAttribute("aria-pressed", name === chosen);
    }
    list.hidden = !chosen;
    if (chosen) paintList(counts[chosen]);
  }
  const summary = element("div", { class: "vd-summary" }, grid, element("div", { class: "vd-metrics" }, ...metrics));
  return { node: element("div", {}, summary, list), paint };
}

// A heatmap over the sliders; or, with `at`, a dot for each setting on the axes of those two metrics.
function createMap(Plotly, data, { title, metric, grid, figure, at }, setting, onPick) {
  const place = () =>
    at
      ? at.map((name) => fractionOf(data.metrics[name], countsAt(data, grid, setting))).map(([part, whole]) => part / whole)
      : notchesOf(data, setting).map((notch, i) => notch + data.sliders[i].origin);
  const chart = createChart(Plotly, title, () => place().map((value, i) => ruleShape("xy"[i], value, "#d55e00")));
  chart.node.title = `${data.metrics[metric].about}${at ? "" : " Empty cells are undefined."}`;
  const rules = ["x", "y"].map((axisName) => createRule(chart, axisName, "vd-crosshair"));
  // Not plotly_click, which stays silent on the empty cells, and between the dots.
  chart.frame.addEventListener("click", (event) => {
    const [{ xaxis, yaxis }, box] = [chart.plot._fullLayout, chart.plot.getBoundingClientRect()];
    const [left, top] = [event.clientX - box.left - xaxis._offset, event.clientY - box.top - yaxis._offset];
    if (left < 0 || left > xaxis._length || top < 0 || top > yaxis._length) return;
    let cell = [xaxis.p2l(left), yaxis.p2l(top)].map(Math.round);
    if (at) {
      const { x, y, customdata } = figure.data[0];
      const distances = x.map((_, i) => Math.hypot(xaxis.l2p(x[i]) - left, yaxis.l2p(y[i]) - top));
      cell = customdata[distances.indexOf(Math.min(...distances))];
    }
    const notches = data.sliders.map(({ origin, values }, i) => Math.max(0, Math.min(cell[i] - origin, values.length - 1)));
    onPick(settingAt(data, notches));
  });
  const paint = () => {
    write(chart.reading, metricText(data.metrics[metric], countsAt(data, grid, setting)));
    place().forEach((value, i) => rules[i](value));
  };
  return { node: chart.node, paint, draw: () => chart.draw(figure).then(() => (chart.plot.on("plotly_afterplot", paint), paint())) };
}

// Moves a plot's first two traces: the dots, and the diamonds with their fills. A dot without a place is not drawn.
function createMovingDots(Plotly, { plot, frame }) {
  const canvas = frame.appendChild(element("canvas", { class: "vd-rule", hidden: "" }));
  const pen = canvas.getContext("2d");
  const showCanvas = (isShown) => {
    canvas.hidden = !isShown;
    plot.querySelector(".scatterlayer")?.setAttribute("display", isShown ? "none" : "inline");
  };
  let resting;

  return (x, fills) => {
    if (!plot._fullLayout) return;
    const { xaxis, yaxis } = plot._fullLayout;
    const [steps, weakest] = plot.data;
    const margin = weakest.marker.size;
    if (canvas.hidden) {
      const [width, height] = [xaxis._length + 2 * margin, yaxis._length];
      Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
      canvas.style.cssText = `left:${xaxis._offset - margin}px;top:${yaxis._offset}px;width:${width}px;height:${height}px`;
      pen.scale(devicePixelRatio, devicePixelRatio);
      showCanvas(true);
    }
    const place = (trace, i) => [margin + xaxis.l2p(x[trace][i]), yaxis.l2p(plot.data[trace].y[i])];
    pen.clearRect(0, 0, canvas.width, canvas.height);
    const { color, opacity, size } = steps.marker;
    pen.globalAlpha = opacity;
    x[0].forEach((value, i) => {
      if (value === null) return;
      pen.fillStyle = Array.isArray(color) ? color[i] : color;
      pen.beginPath();
      pen.arc(...place(0, i), size / 2, 0, 2 * Math.PI);
      pen.fill();
    });
    pen.globalAlpha = 1;
    fills.forEach((fill, i) => {
      const [[left, top], reach] = [place(1, i), 0.65 * weakest.marker.size];
      pen.beginPath();
      [[reach, 0], [0, reach], [-reach, 0], [0, -reach]].forEach(([right, down]) => pen.lineTo(left + right, top + down));
      pen.fillStyle = fill;
      pen.fill();
    });
    clearTimeout(resting);
    const settle = () => Plotly.restyle(plot, { x, "marker.color": [undefined, fills] }, [0, 1]).then(() => showCanvas(false));
    resting = setTimeout(() => plot.isConnected && settle(), REST_MILLISECONDS);
  };
}

function createDotPlots(Plotly, data, setting, host) {
  const build = ({ title, figure }) => {
    const chart = createChart(Plotly, title, () => [ruleShape("x", cutOf(data, setting), "#1c2733")]);
    const line = createRule(chart, "x", "vd-threshold");
    const rule = () => line(cutOf(data, setting));
    const draw = async () => {
      if (chart.plot.data) return;
      await chart.draw({ data: figure.data, layout: { ...figure.layout, shapes: [] } });
      chart.plot.on("plotly_click", ({ points }) => host.open({ tree: data.rows.names[points[0].customdata] }));
      chart.plot.on("plotly_afterplot", rule);
      rule();
    };
    return { ...chart, title, rule, draw };
  };
  const positions = () => [data.rows.dots, data.rows.marks ?? data.rows.scores].map((rows) => rowOf(rows, data, setting));
  const colours = () => outcomesAt(data, setting).map((outcome) => data.colours[outcome]);

  const charts = data.plots.map(build);
  const tabs = charts.map((chart) => element("button", { type: "button", role: "tab", onclick: () => show(chart) }, chart.title));
  function show(chosen) {
    charts.forEach((chart, i) => tabs[i].setAttribute("aria-selected", !(chart.node.hidden = chart !== chosen)));
    return chosen.draw();
  }

  const moving = createMovingDots(Plotly, charts[0]);
  function paint() {
    charts.forEach((chart) => chart.rule());
    moving(positions(), colours());
  }

  const parts = [element("div", { role: "tablist" }, ...tabs), element("small", {}, data.note), ...charts.map((c) => c.node)];
  function draw() {
    const traces = data.plots[0].figure.data;
    positions().forEach((x, trace) => (traces[trace].x = x));
    traces[1].marker.color = colours();
    return show(charts[0]);
  }
  charts.slice(1).forEach((chart) => (chart.node.hidden = true));
  return { node: element("div", { class: "vd-dots" }, ...parts), paint, draw };
}

// `host` has settled(setting), open(target), href(target) the words `onlyIf`, and whether it `opensNone`; a target is { tree } or { outcome }.
// Where there is nothing to open, href gives nothing.
function createExplorer(Plotly, root, data, initial, host) {
  const setting = settingAt(data, notchesOf(data, initial));
  const [first, second] = data.sliders;
  let isQueued = false;
  const paint = () => parts.forEach((part) => part.paint());
  const move = (change) => {
    Object.assign(setting, settingAt(data, notchesOf(data, { ...setting, ...change })));
    // No more can agree than are asked, so one slider takes the other along.
    if (second.isCapped && setting[second.name] > setting[first.name]) {
      setting[first.name] = setting[second.name] = setting[first.name in change ? first.name : second.name];
    }
    if (!isQueued) requestAnimationFrame(() => ((isQueued = false), paint()));
    isQueued = true;
  };
  const settled = () => host.settled({ ...setting });
  const sliders = createSliders(data, setting, move, settled);
  const matrix = createBoard(data, setting, host);
  const heatmaps = data.maps.map((map) => createMap(Plotly, data, map, setting, (cell) => (move(cell), settled())));
  const dots = createDotPlots(Plotly, data, setting, host);
  const parts = [sliders, matrix, ...heatmaps, dots];

  const byDepth = Boolean(data.mapsInRow);
  const columns = `--columns:${data.mapsInRow ?? 2}`;
  const maps = element("div", { class: "vd-heatmaps", style: columns }, ...heatmaps.map((map) => map.node));
  const opens = host.opensNone ? "" : ` Click a dot to open its ${data.noun}${host.onlyIf ?? ""}.`;
  const clicks = `Click a count to list its ${data.noun}s, or a heatmap to move the sliders.${opens}`;
  const hint = element("p", { class: "vd-muted" }, `${clicks} ${CAUTION}`);
  const left = element("div", { class: "vd-scores" }, matrix.node, ...(byDepth ? [] : [maps]), hint);
  left.hidden = !heatmaps.length; // without a truth there is nothing to count
  const focused = root.contains(document.activeElement) && document.activeElement.ariaLabel;
  root.replaceChildren(sliders.node, ...(byDepth ? [maps] : []), element("div", { class: "vd-board" }, left, dots.node));
  paint();
  [...sliders.node.querySelectorAll("input")].find((input) => input.ariaLabel === focused)?.focus();
  // A chart a frame, so that the counts and the first chart do not wait for the rest.
  (async () => {
    for (const part of [...heatmaps, dots]) {
      if (!part.node.isConnected) return;
      await part.draw();
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    }
    if (left.isConnected) root.dataset.ready = "yes";
  })();
  return { setting, move };
}
