// What the dashboard's components share.

// A browser runs an imported script only once for the whole page. The address is relative to the page.
function loadPlotly(address) {
  return import(new URL(address, document.baseURI)).then(() => window.Plotly);
}

function withParameters(query, changes) {
  const parameters = new URLSearchParams(query);
  for (const [name, value] of Object.entries(changes)) parameters.set(name, value);
  return `?${parameters}`;
}
