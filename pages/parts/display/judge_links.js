// One listener serves every copy button, however often the table is drawn again.
if (!window.voirdireCopiesLinks) {
  window.voirdireCopiesLinks = true;
  document.addEventListener("click", async ({ target }) => {
    if (!target.matches(".vd-judge-links button")) return;
    const link = target.closest("tr").querySelector("code");
    getSelection().selectAllChildren(link);
    // A dashboard that is reached over plain HTTP from another machine has no clipboard API.
    const copied = await Promise.resolve()
      .then(() => navigator.clipboard.writeText(link.textContent))
      .then(() => true, () => document.execCommand("copy"));
    target.textContent = copied ? "Copied" : "Press Ctrl+C";
    setTimeout(() => (target.textContent = "Copy"), 2000);
  });
}
