// HTML from our own templates, whose links to this page open in place without reloading the dashboard.

export default function ({ data, parentElement: parent, setTriggerValue }) {
  const box = (parent.box ??= parent.appendChild(element("div", { class: "vd-linked" })));
  if (box.html !== data.html) box.innerHTML = box.html = data.html;
  box.onclick = (event) => {
    const link = event.target.closest("a[href^='?']");
    if (!link || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (!("stay" in link.dataset)) box.closest("[data-testid=stMain]")?.scrollTo(0, 0);
    setTriggerValue("picked", link.getAttribute("href").slice(1));
  };
}
