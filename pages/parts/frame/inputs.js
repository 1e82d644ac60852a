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
}
