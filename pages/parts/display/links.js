// A list of real links, which open in place without reloading the dashboard.

export default function ({ data, parentElement: parent, setTriggerValue }) {
  const list = (parent.list ??= parent.appendChild(element("nav", { class: "vd-links" })));
  const rows = data.items.flatMap(({ value, detail, figure = "", heading, colour, current }) => {
    const onclick = (event) => event.ctrlKey || event.metaKey || (event.preventDefault(), setTriggerValue("picked", value));
    const href = withParameters(data.query, { [data.name]: value });
    const parts = [element("span", {}, figure), element("b", {}, value), element("small", {}, detail)];
    const link = element("a", { href, onclick, title: detail, style: `--colour:${colour}`, "aria-current": current }, ...parts);
    return heading ? [element("h5", {}, heading), link] : [link];
  });
  list.replaceChildren(...rows);
}
