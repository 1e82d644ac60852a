// Inputs take what was typed. The script may run again on each page, and sets itself up only once.

if (!window.voirdireInputs) {
  window.voirdireInputs = true;

  // In a list that accepts new names, Enter would take the first that begins alike, unless an arrow key chose it.
  let hasChosen = false;
  document.addEventListener("input", () => (hasChosen = false), true);
  document.addEventListener("keydown", (event) => {
    hasChosen ||= event.key === "ArrowDown" || event.key === "ArrowUp";
    if (event.key !== "Enter" || hasChosen || !event.target.closest("[data-testid=stMultiSelect]")) return;
    const typed = `Add: ${event.target.value}`;
    const option = [...document.querySelectorAll("[role=option]")].find((one) => one.textContent === typed);
    if (option) {
      event.stopPropagation();
      event.preventDefault();
      option.click();
    }
  }, true);

  // The address holds the view, and a click sends the address. After typing, a click therefore waits until the server
  // has put the new value there, which it shows by drawing the menu again.
  const [BOUND, CLICKABLE] = ["[class*=st-key-url-] input:not([role])", "a[href], button, [role=tab], label"];
  const LONGEST_WAIT_MILLISECONDS = 15000;
  const lastRun = () => document.querySelector(".vd-brand")?.dataset.run;
  let [committed, answered] = [null, null];
  const isChanged = (input) => input.matches?.(BOUND) && input.value !== committed && input.checkValidity();
  function expectRun() {
    const [before, since] = [lastRun(), performance.now()];
    const own = (answered = new Promise((resolve) => {
      const check = () => (lastRun() !== before || performance.now() - since > LONGEST_WAIT_MILLISECONDS ? resolve() : setTimeout(check, 20));
      check();
    }).then(() => answered === own && (answered = null)));
  }
  function commit({ target }) {
    if (isChanged(target)) expectRun();
    committed = target.value;
  }
  document.addEventListener("focusin", ({ target }) => (committed = target.value), true);
  document.addEventListener("focusout", commit, true);
  document.addEventListener("keydown", (event) => event.key === "Enter" && commit(event), true);
  document.addEventListener("voirdire-changed", expectRun);

  let held = null;
  for (const kind of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    document.addEventListener(kind, (event) => {
      const [control, typing] = [event.target.closest?.(CLICKABLE), document.activeElement];
      if (!control || !event.isTrusted || event.ctrlKey || event.metaKey || control.closest(".vd-explorer")) return;
      if (kind === "pointerdown") {
        if (isChanged(typing) && !typing.closest("[class*=st-key-url-]").contains(control)) typing.blur();
        held = answered && control;
      }
      if (control !== held) return;
      event.stopPropagation();
      if (kind !== "click") return;
      event.preventDefault();
      held = null;
      const twin = () => [...document.querySelectorAll(CLICKABLE)].find((other) => other.textContent === control.textContent);
      Promise.resolve(answered).then(() => (control.isConnected ? control : twin())?.click());
    }, true);
  }
}
