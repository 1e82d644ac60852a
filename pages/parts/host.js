// What the dashboard's components share.

// Loaded once for the whole page. Streamlit may have a Plotly of its own under that name, which is put back.
function loadPlotly(address) {
  return (window.voirdirePlotly ??= new Promise((resolve, reject) => {
    const before = window.Plotly;
    const onload = () => (resolve(window.Plotly), (window.Plotly = before));
    const onerror = (error) => ((window.voirdirePlotly = undefined), reject(error));
    document.head.append(element("script", { src: address, onload, onerror }));
  }));
}

function withParameters(query, changes) {
  const parameters = new URLSearchParams(query);
  for (const [name, value] of Object.entries(changes)) parameters.set(name, value);
  return `?${parameters}`;
}
