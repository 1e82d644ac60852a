// One figure in the dashboard.

export default function ({ data, parentElement: parent }) {
  parent.style.minHeight = `${JSON.parse(data.figure).layout.height}px`;
  loadPlotly(data.plotly).then((Plotly) => {
    if (parent.drawn?.title !== data.title) {
      parent.drawn?.chart.node.remove();
      parent.drawn = { title: data.title, chart: createChart(Plotly, data.title) };
      parent.append(parent.drawn.chart.node);
    }
    if (parent.drawn.figure !== data.figure) parent.drawn.chart.draw(JSON.parse((parent.drawn.figure = data.figure)));
  });
}
