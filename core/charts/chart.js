// Draws one Plotly figure, with buttons that save it. Shared by the dashboard and the report.

const PLOT_CONFIG = { displayModeBar: false, showSendToCloud: false, responsive: true };
const PHONE_PIXELS = 640;

// Children are appended as nodes or as text, never parsed as HTML.
function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

// `shapes` gives what is drawn over the chart on screen, so that a saved file has it too.
function createChart(Plotly, title, shapes = () => []) {
  const plot = element("div", { class: "vd-plot" });
  const reading = element("span", { class: "vd-reading" });
  const save = (format) => {
    const { width, height } = plot._fullLayout;
    // An image cannot load the page's web font. In a wider stand-in, text would outgrow the room measured for it.
    const font = { ...plot.layout.font, family: "Arial, Helvetica, sans-serif" };
    const layout = { ...plot.layout, font, paper_bgcolor: "#fff", shapes: [...(plot.layout.shapes ?? []), ...shapes()] };
    const filename = title.toLowerCase().replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, "");
    Plotly.downloadImage({ data: plot.data, layout }, { format, filename, width, height, scale: format === "png" ? 3 : 1 });
  };
  const buttons = ["svg", "png"].map((format) => {
    const name = format.toUpperCase();
    return element("button", { type: "button", "aria-label": `Save ${title} as ${name}`, onclick: () => save(format) }, name);
  });
  const caption = element("figcaption", {}, element("b", {}, title), reading, ...buttons);
  const frame = element("div", { class: "vd-frame" }, plot);
  const node = element("figure", { class: "vd-chart" }, caption, frame);
  // Plotly follows the window's size only, and a sidebar or a tab changes the room too.
  new ResizeObserver(() => {
    if (plot._fullLayout && plot.offsetWidth && plot.offsetWidth !== plot._fullLayout.width) Plotly.Plots.resize(plot);
  }).observe(frame);
  const draw = ({ data, layout }) => {
    const narrow = innerWidth < PHONE_PIXELS && layout.meta?.narrow;
    if (narrow) {
      data = [{ ...data[0], ...narrow.trace }];
      layout = { ...layout, xaxis: { ...layout.xaxis, ...narrow.xaxis }, yaxis: { ...layout.yaxis, ...narrow.yaxis } };
    }
    node.classList.toggle("wide", Boolean(narrow));
    frame.style.minWidth = narrow ? `${narrow.width}px` : "";
    plot.style.height = `${layout.height}px`;
    return Plotly.react(plot, data, { ...layout, height: undefined, autosize: true }, PLOT_CONFIG);
  };
  return { node, frame, plot, reading, draw };
}
