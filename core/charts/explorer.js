// The live explorer. Python has computed every count and score; this looks them up and draws them.
//
// A Plotly redraw takes longer than a frame. So while a slider moves, lines are overlays and dots go on a canvas,
// and Plotly is told the new positions once the hand rests.

const REST_MILLISECONDS = 200;
const GROUPED = new Intl.NumberFormat("en");

const CAUTION = "A setting picked from a heatmap flatters itself: look at its held-out scores before you quote it.";

// Thresholds need not be whole numbers. Sliders, grids and heatmaps count them by notch.
function notchOf({ thresholds }, { threshold }) {
  const notch = thresholds.findIndex((value) => value >= threshold);
  return notch < 0 ? thresholds.length - 1 : notch;
}

// A rule without a percentile has one row of scores.
const rowOf = (data, setting) => (data.usesPercentile ? setting.percentile : 0);

function countsAt({ tp, fp, positives, negatives }, percentile, notch) {
  const [hits, falseAlarms] = [tp[percentile][notch], fp[percentile][notch]];
  return { tp: hits, fp: falseAlarms, fn: positives - hits, tn: negatives - falseAlarms };
}

function metricText(metric, { tp, fp, fn, tn }) {
  const [hits, total] = {
    precision: [tp, tp + fp],
    recall: [tp, tp + fn],
    accuracy: [tp + tn, tp + fp + fn + tn],
    f1: [2 * tp, 2 * tp + fp + fn],
  }[metric];
  // A half goes up, as in words.py. In whole numbers, since the float for 29 of 200 lies below 0.145.
  return total ? (Math.floor((200 * hits + total) / (2 * total)) / 100).toFixed(2) : "undefined";
}

// Changing a text node in place spares the browser a pass over the page's style rules.
function write(node, text) {
  if (!node.firstChild) node.append(text);
  else if (node.firstChild.data !== String(text)) node.firstChild.data = text;
}

function outcomeOf(truth, accepted) {
  if (truth === null) return "";
  return accepted ? (truth ? "tp" : "fp") : truth ? "fn" : "tn";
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
  const slider = (name, label, title, valueAt, notch) => {
    const output = element("output");
    const input = element("input", { type: "range", min: 0, max: 100, "aria-label": label, onchange: onRelease });
    input.addEventListener("input", () => onMove({ [name]: valueAt(input.valueAsNumber) }));
    const paint = () => {
      input.value = notch();
      input.ariaValueText = setting[name];
      write(output, setting[name]);
    };
    return { paint, node: element("div", { title }, element("b", {}, label), input, output) };
  };
  const ofPercentile = `Which judgment speaks for each ${data.stepNoun}: 0 is the lowest, and 100 the highest.`;
  const ofThreshold = `Each ${data.noun} is accepted when ${data.scoredBy} is strictly above this.`;
  const parts = [
    ...(data.usesPercentile ? [slider("percentile", "Percentile", ofPercentile, (notch) => notch, () => setting.percentile)] : []),
    slider("threshold", "Threshold", ofThreshold, (notch) => data.thresholds[notch], () => notchOf(data, setting)),
  ];
  const widest = Math.max(...data.thresholds.map((value) => String(value).length));
  const node = element("div", { class: "vd-sliders", style: `--digits:${widest}ch` }, ...parts.map((part) => part.node));
  return { node, paint: () => parts.forEach((part) => part.paint()) };
}

function createMatrix(data, setting, host) {
  let chosen = null;
  const numbers = {};
  const list = element("div", { class: "vd-cell-list", "aria-live": "polite" });
  const cell = (outcome) => {
    numbers[outcome] = element("b", { "data-count": outcome });
    const choose = () => ((chosen = chosen === outcome ? null : outcome), paint());
    const style = `--colour:${data.colours[outcome]}`;
    const attributes = { type: "button", style, title: `List these ${data.noun}s`, onclick: choose };
    return element("button", attributes, numbers[outcome], `${data.outcomes[outcome]}s`);
  };
  const head = (text) => element("span", {}, text);
  const cells = [head(""), head("True claim"), head("False claim"), head("Accepted"), cell("tp"), cell("fp")];
  const grid = element("div", { class: "vd-matrix" }, ...cells, head("Rejected"), cell("fn"), cell("tn"));
  const metrics = ["precision", "recall", "accuracy"].map((metric) => {
    numbers[metric] = element("b", { "data-metric": metric });
    return element("div", { title: data.metrics[metric] }, element("span", {}, metric), numbers[metric]);
  });

  const link = (text, target) => {
    const follow = (event) => event.ctrlKey || event.metaKey || (event.preventDefault(), host.open(target));
    const href = host.href(target);
    return href ? element("a", { href, onclick: follow }, text) : element("b", {}, text);
  };
  function paintList(total) {
    const scores = data.treeScores[rowOf(data, setting)];
    const rows = data.trees.flatMap((tree, i) =>
      outcomeOf(data.truths[i], scores[i] > setting.threshold) === chosen
        ? [element("div", {}, link(tree, { tree }), ` ${data.claims[i]}`)]
        : [],
    );
    const all = host.href({ outcome: chosen }) ? `All ${GROUPED.format(total)}` : `${GROUPED.format(total)} in all`;
    const rest = total > rows.length ? [link(all, { outcome: chosen })] : [];
    list.replaceChildren(...(total ? [...rows, ...rest] : ["None at this setting."]));
  }
  function paint() {
    const counts = countsAt(data.counts, setting.percentile, notchOf(data, setting));
    for (const [name, node] of Object.entries(numbers)) {
      write(node, name in counts ? GROUPED.format(counts[name]) : metricText(name, counts));
      if (name in counts) node.parentNode.setAttribute("aria-pressed", name === chosen);
    }
    list.hidden = !chosen;
    if (chosen) paintList(counts[chosen]);
  }
  const summary = element("div", { class: "vd-summary" }, grid, element("div", { class: "vd-metrics" }, ...metrics));
  return { node: element("div", {}, summary, list), paint };
}

function createHeatmap(Plotly, data, { title, metric, sweep, figure }, setting, onPick) {
  const shapes = () => [ruleShape("x", setting.percentile, "#d55e00"), ruleShape("y", notchOf(data, setting), "#d55e00")];
  const chart = createChart(Plotly, title, shapes);
  chart.node.title = `${data.metrics[metric]} Empty cells are undefined.`;
  const [upright, level] = ["x", "y"].map((axisName) => createRule(chart, axisName, "vd-crosshair"));
  // Not plotly_click, which stays silent on the empty cells.
  chart.frame.addEventListener("click", (event) => {
    const [{ xaxis, yaxis }, box] = [chart.plot._fullLayout, chart.plot.getBoundingClientRect()];
    const percentile = Math.round(xaxis.p2l(event.clientX - box.left - xaxis._offset));
    const notch = Math.round(yaxis.p2l(event.clientY - box.top - yaxis._offset));
    if ([percentile, notch].every((value) => value >= 0 && value <= 100)) onPick({ percentile, threshold: data.thresholds[notch] });
  });
  const paint = () => {
    write(chart.reading, metricText(metric, countsAt(data.sweeps[sweep], setting.percentile, notchOf(data, setting))));
    upright(setting.percentile);
    level(notchOf(data, setting));
  };
  return { node: chart.node, paint, draw: () => chart.draw(figure).then(() => (chart.plot.on("plotly_afterplot", paint), paint())) };
}

// Moves the tree plot's two traces: the steps, and the weakest links with their fills.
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
    Object.assign(pen, { fillStyle: steps.marker.color, globalAlpha: steps.marker.opacity });
    x[0].forEach((_, i) => (pen.beginPath(), pen.arc(...place(0, i), steps.marker.size / 2, 0, 2 * Math.PI), pen.fill()));
    pen.globalAlpha = 1;
    fills.forEach((fill, i) => {
      const [[left, top], reach] = [place(1, i), 0.65 * weakest.marker.size];
      pen.beginPath();
      [[reach, 0], [0, reach], [-reach, 0], [0, -reach]].forEach(([right, down]) => pen.lineTo(left + right, top + down));
      pen.fillStyle = fill;
      pen.fill();
    });
    clearTimeout(resting);
    const settle = () => Plotly.restyle(plot, { x, "marker.color": [undefined, fills] }).then(() => showCanvas(false));
    resting = setTimeout(() => plot.isConnected && settle(), REST_MILLISECONDS);
  };
}

function createDotPlots(Plotly, data, setting, host) {
  const build = (title, figure) => {
    const chart = createChart(Plotly, title, () => [ruleShape("x", setting.threshold, "#1c2733")]);
    const rule = createRule(chart, "x", "vd-threshold");
    const draw = async () => {
      if (chart.plot.data) return;
      await chart.draw({ data: figure.data, layout: { ...figure.layout, shapes: [] } });
      chart.plot.on("plotly_click", ({ points }) => host.open({ tree: data.trees[points[0].customdata] }));
      chart.plot.on("plotly_afterplot", () => rule(setting.threshold));
      rule(setting.threshold);
    };
    return { ...chart, title, rule, draw };
  };
  const positions = () => [data.stepScores, data.treeScores].map((rows) => rows[rowOf(data, setting)]);
  const colours = () => positions()[1].map((score, i) => data.colours[outcomeOf(data.truths[i], score > setting.threshold)]);

  const charts = [data.treeFigure, data.stepFigure].map((figure, i) => build(data.dotTitles[i], figure));
  const tabs = charts.map((chart) => element("button", { type: "button", role: "tab", onclick: () => show(chart) }, chart.title));
  function show(chosen) {
    charts.forEach((chart, i) => tabs[i].setAttribute("aria-selected", !(chart.node.hidden = chart !== chosen)));
    return chosen.draw();
  }

  const moving = createMovingDots(Plotly, charts[0]);
  function paint() {
    charts.forEach((chart) => chart.rule(setting.threshold));
    moving(positions(), colours());
  }

  const parts = [element("div", { role: "tablist" }, ...tabs), element("small", {}, data.note), ...charts.map((c) => c.node)];
  function draw() {
    positions().forEach((x, trace) => (data.treeFigure.data[trace].x = x));
    data.treeFigure.data[1].marker.color = colours();
    return show(charts[0]);
  }
  charts[1].node.hidden = true;
  return { node: element("div", { class: "vd-dots" }, ...parts), paint, draw };
}

// `host` has settled(setting), open(target), href(target) and the words `onlyIf`; a target is { tree } or { outcome }.
// Where there is nothing to open, href gives nothing.
function createExplorer(Plotly, root, data, initial, host) {
  const setting = { ...initial, threshold: data.thresholds[notchOf(data, initial)] };
  let isQueued = false;
  const paint = () => parts.forEach((part) => part.paint());
  const move = (change) => {
    Object.assign(setting, change);
    if (!isQueued) requestAnimationFrame(() => ((isQueued = false), paint()));
    isQueued = true;
  };
  const settled = () => host.settled({ ...setting });
  const sliders = createSliders(data, setting, move, settled);
  const matrix = createMatrix(data, setting, host);
  const heatmaps = data.heatmaps.map((map) => createHeatmap(Plotly, data, map, setting, (cell) => (move(cell), settled())));
  const dots = createDotPlots(Plotly, data, setting, host);
  const parts = [sliders, matrix, ...heatmaps, dots];

  const byDepth = data.sweeps.length > 1;
  const columns = `--columns:${byDepth ? Math.min(data.sweeps.length, 4) : 2}`;
  const maps = element("div", { class: "vd-heatmaps", style: columns }, ...heatmaps.map((map) => map.node));
  const opens = `a dot to open its ${data.noun}${host.onlyIf ?? ""}`;
  const clicks = `Click a count to list its ${data.noun}s, a heatmap to move the sliders, or ${opens}.`;
  const hint = element("p", { class: "vd-muted" }, `${clicks} ${CAUTION}`);
  const left = element("div", { class: "vd-scores" }, matrix.node, ...(byDepth ? [] : [maps]), hint);
  left.hidden = !heatmaps.length; // without a truth there is nothing to count
  root.replaceChildren(sliders.node, ...(byDepth ? [maps] : []), element("div", { class: "vd-board" }, left, dots.node));
  paint();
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
