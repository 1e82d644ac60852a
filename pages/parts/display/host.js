// What the dashboard's components share.

// Loaded once for the whole page, as a module. The address is relative to the page.
function loadPlotly(address) {
  return import(new URL(address, document.baseURI)).then((module) => module.default);
}

function withParameters(query, changes) {
  const parameters = new URLSearchParams(query);
  for (const [name, value] of Object.entries(changes)) parameters.set(name, value);
  return `?${parameters}`;
}
