// What Streamlit's navigation lacks. The script may run again on each page, and sets itself up only once.

if (!window.voirdireNavigation) {
  window.voirdireNavigation = true;

  // On a phone the menu covers the page, so it closes once a page is chosen.
  document.addEventListener("click", ({ target }) => {
    const menu = target.closest("[data-testid=stSidebar]");
    if (menu && target.closest("a") && matchMedia("(max-width: 768px)").matches) {
      menu.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
    }
  });

  // st.switch_page first gives the old page the new parameters, so Back would show a view that nobody saw.
  // `navigation.go_to` marks its parameters, and from the mark until the page changes, nothing enters the history.
  const [push, mark] = [history.pushState.bind(history), /[?&]jumping=yes$/];
  let [isJumping, early] = [false, ""];
  history.pushState = (state, title, address) => {
    // `url.name_view` only spells out the view that is shown, which is no new step either.
    // On a busy machine that can come before the path has changed, and must not overwrite the old page's entry.
    const [, plain, page] = String(address).match(/^(.*?)(?:[?&]naming=(\w+))?$/), named = new URL(plain, location);
    if (page) early = page === (named.pathname.match(/(errors|reliability|models|results|judges|data)$/)?.[0] ?? "explore") ? "" : named.href;
    if (named.href === early) return;
    if (page || named.href === location.href) return history.replaceState(state, title, named);
    const staysOnPage = new URL(address, location).pathname === location.pathname;
    isJumping = staysOnPage && (isJumping || mark.test(address));
    if (!isJumping) push(state, title, String(address).replace(mark, ""));
  };
}
