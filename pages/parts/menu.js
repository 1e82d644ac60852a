// On a phone the menu covers the page, so it closes once a page is chosen.

window.voirdireMenu ??= ({ target }) => {
  const menu = target.closest("[data-testid=stSidebar]");
  if (menu && target.closest("a") && matchMedia("(max-width: 768px)").matches) {
    menu.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
  }
};
document.addEventListener("click", window.voirdireMenu);
