// Joins the live explorer to the dashboard: a released slider goes to the URL, and a click opens an item.

const settingText = (setting) => Object.keys(setting).sort().map((name) => `${name}=${setting[name]}`).join();

export default function ({ data, parentElement: parent, setTriggerValue }) {
  const state = (parent.explorerState ??= { root: parent.appendChild(element("div", { class: "vd-explorer" })), sent: [] });
  const incoming = data.setting;

  // The server echoes each setting that we sent, by which time the hand may have moved on.
  const echo = state.sent.indexOf(settingText(incoming));
  const isNews = echo < 0 && settingText(incoming) !== state.received;
  state.sent.splice(0, echo + 1);
  Object.assign(state, { received: settingText(incoming), query: data.query, setTriggerValue });

  const host = {
    settled(setting) {
      state.sent.push(settingText(setting));
      document.dispatchEvent(new Event("voirdire-changed"));
      state.setTriggerValue("settled", setting);
    },
    open: (target) => state.setTriggerValue("opened", { ...state.explorer.setting, ...target }),
    href: (target) => `errors${withParameters(state.query, { ...(state.explorer?.setting ?? incoming), ...target })}`,
  };
  loadPlotly(data.plotly).then((Plotly) => {
    if (state.version !== data.version) {
      state.version = data.version;
      delete state.root.dataset.ready;
      state.root.querySelectorAll(".js-plotly-plot").forEach((plot) => Plotly.purge(plot));
      const setting = isNews ? incoming : { ...incoming, ...state.explorer?.setting };
      state.explorer = createExplorer(Plotly, state.root, JSON.parse(data.payload), setting, host);
    } else if (isNews) state.explorer.move(incoming);
  });
}
