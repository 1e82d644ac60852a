"""`make screenshots`: the pictures in the docs, taken of the embedded examples in an empty workspace."""

import tempfile

from voirdire import ROOT
from voirdire.benchmarks.browser import chromium, serving

# Page -> its route, and what is drawn last on it.
_PAGES = {
    "explore": ("", ".vd-explorer[data-ready]"),
    "models": ("models", ".vd-verdict"),
    "judges": ("judges?depth=2", ".js-plotly-plot .main-svg"),
}
_STILL_LOADING = "[data-testid=stSkeleton], [data-test-script-state=running]"


def main() -> None:
    """Write docs/PAGE.png for each page."""
    with tempfile.TemporaryDirectory() as home, serving(VOIRDIRE_HOME=home) as address, chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 860}, color_scheme="light")
        page.set_default_timeout(120_000)
        for name, (route, drawn_last) in _PAGES.items():
            page.goto(f"{address}/{route}")
            page.wait_for_selector(drawn_last)
            page.wait_for_function("selector => !document.querySelector(selector)", arg=_STILL_LOADING)
            page.wait_for_timeout(1500)  # for fonts and fades
            page.screenshot(path=(path := ROOT / "docs" / f"{name}.png"))
            print(f"Wrote {path}")


if __name__ == "__main__":
    main()
