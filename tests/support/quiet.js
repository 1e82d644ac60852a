// Widgets and charts hold a change back on a short timer. A page with such a timer pending has more to do.
(() => {
  const LONGEST_DEBOUNCE = 300;
  const pending = new Set();
  const { setTimeout: set, clearTimeout: clear } = window;

  window.setTimeout = (callback, delay = 0, ...rest) => {
    const id = set(() => (pending.delete(id), callback(...rest)), delay);
    if (delay <= LONGEST_DEBOUNCE) pending.add(id);
    return id;
  };
  window.clearTimeout = (id) => (pending.delete(id), clear(id));

  // React runs the effects of a change after the next frame, and these may set further timers.
  window.isQuiet = async () => {
    for (let frame = 0; frame < 2; frame++) {
      await new Promise((resolve) => requestAnimationFrame(() => set(resolve)));
      if (pending.size || !document.querySelector("[data-test-script-state=notRunning]")) return false;
    }
    return true;
  };
})();
