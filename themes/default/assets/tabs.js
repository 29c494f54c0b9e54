// Tab bars. A choice holds for every group that has a tab of that name, on this page and the next.
/* global all, create, elementAt, binderyMemory */

/** The names that the reader has chosen, latest first. */
let chosenTabs = [binderyMemory.read("localStorage", "tabs")].flat().filter((name) => typeof name === "string");

const tabGroups = all("main .tabs").map(makeTabGroup);

/**
 * @param {HTMLElement} group
 * @param {number} number
 */
function makeTabGroup(group, number) {
  const panels = all(":scope > .tab[data-tab]", group);
  const names = panels.map((panel) => panel.dataset.tab ?? "");
  const bar = create("div", { class: "tab-bar", role: "tablist" });
  const buttons = panels.map((panel, index) => {
    const id = `bindery:tab:${number}:${index}`;
    panel.id ||= `${id}:panel`;
    panel.role = "tabpanel";
    panel.setAttribute("aria-labelledby", id);
    const button = create("button", { type: "button", role: "tab", id, "aria-controls": panel.id }, names[index]);
    button.addEventListener("click", () => choose(index));
    button.addEventListener("keydown", (event) => {
      const next = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
      if (next === undefined || event.altKey || event.metaKey) return;
      event.preventDefault();
      choose((next + panels.length) % panels.length);
    });
    return bar.appendChild(button);
  });

  /** @param {number} shown */
  function show(shown) {
    buttons.forEach((button, index) => {
      button.ariaSelected = String(index === shown);
      button.tabIndex = index === shown ? 0 : -1;
      panels[index].classList.toggle("chosen", index === shown);
    });
  }

  /** @param {number} index */
  function choose(index) {
    const top = bar.getBoundingClientRect().top;
    chosenTabs = [...new Set([names[index], ...chosenTabs])].slice(0, 20);
    binderyMemory.write("localStorage", "tabs", chosenTabs);
    for (const other of tabGroups) if (other.names.includes(names[index])) other.show(other.names.indexOf(names[index]));
    show(index);
    showChosenText();
    buttons[index].focus({ preventScroll: true });
    // Groups further up have changed their height.
    scrollBy(0, bar.getBoundingClientRect().top - top);
  }

  panels[0]?.before(bar);
  show(chosenTabs.map((name) => names.indexOf(name)).find((index) => index >= 0) ?? 0);
  return { names, panels, show };
}

/** Text for one language, such as Gradle's `.multi-language-text.lang-kotlin`, is shown while that tab is. */
function showChosenText() {
  for (const text of all("main .multi-language-text")) {
    const tabs = all("main .tab[data-tab]").filter((tab) => text.classList.contains(`lang-${tab.dataset.tab?.toLowerCase()}`));
    text.classList.toggle("unchosen", tabs.length > 0 && !tabs[0].classList.contains("chosen"));
  }
}

/** Opens the tabs that hide the target of the URL. */
function revealTarget() {
  const target = elementAt(location.hash);
  if (!target?.closest(".tab:not(.chosen)")) return;
  for (const { panels, show } of tabGroups) {
    const index = panels.findIndex((panel) => panel.contains(target));
    if (index >= 0) show(index);
  }
  showChosenText();
  target.scrollIntoView();
}

showChosenText();
addEventListener("hashchange", revealTarget);
revealTarget();
