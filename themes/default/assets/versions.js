// The switcher between versions of a manual, and the notice on an old one.
//
// A version knows only itself. It learns of the others from `versions.js` in the folder above, which
// `bindery versions` writes. That and each version's list of pages are scripts, so that `file://` works.

/** @typedef {{ name: string, folder: string, home: string, old: boolean }} PublishedVersion */

(() => {
  "use strict";

  /**
   * @type {Window & {
   *   binderyVersions?: { latest: string, versions: PublishedVersion[] },
   *   binderyPages?: Record<string, string[]>,
   * }}
   */
  const loaded = window;
  const label = document.querySelector("[data-version]");
  if (!(label instanceof HTMLElement && document.currentScript instanceof HTMLScriptElement)) return;
  const { version: ownName = "", page: ownPage = "" } = label.dataset;
  const shelf = new URL("../../", document.currentScript.src);

  /**
   * Settles when the script has run, or has failed to load.
   * @param {string} name From the folder that holds the versions.
   */
  function load(name) {
    return new Promise((resolve) => {
      const script = document.createElement("script");
      script.src = new URL(name, shelf).href;
      script.onload = script.onerror = resolve;
      document.head.append(script);
    });
  }

  /**
   * What a page's URL is in every URL style, since versions may differ in theirs.
   * @param {string} url
   */
  const stem = (url) => url.replace(/\.html$/, "").replace(/(^|\/)(index)?$/, "");

  /**
   * The URL of this page in another version, if that has it.
   * @param {PublishedVersion} version
   */
  async function counterpart({ name, folder }) {
    if (!Array.isArray(loaded.binderyPages?.[name])) await load(`${folder}_bindery/pages.js`);
    const pages = loaded.binderyPages?.[name] ?? [];
    const page = pages.includes(ownPage) ? ownPage : pages.find((url) => stem(url) === stem(ownPage));
    return page === undefined ? undefined : new URL(folder + page, shelf).href;
  }

  /** @param {PublishedVersion} version */
  const home = (version) => new URL(version.folder + version.home, shelf).href;

  /**
   * @param {PublishedVersion[]} versions
   * @param {string} latest
   */
  function switcher(versions, latest) {
    const select = document.createElement("select");
    select.className = "version";
    select.ariaLabel = "Version";
    if (!versions.some(({ name }) => name === ownName)) select.add(new Option(ownName, ownName));
    for (const { name } of versions) select.add(new Option(name === latest ? `${name} (latest)` : name, name));
    const showOwn = () => (select.value = ownName);
    showOwn();
    // Going back restores the choice that led away.
    addEventListener("pageshow", showOwn);
    select.addEventListener("change", async () => {
      const chosen = versions.find(({ name }) => name === select.value);
      if (!chosen) return;
      const page = await counterpart(chosen);
      location.assign(page ? page + location.hash : home(chosen));
    });
    return select;
  }

  /** @param {PublishedVersion} latest */
  async function showNotice(latest) {
    const page = await counterpart(latest);
    const link = document.createElement("a");
    link.href = page ?? home(latest);
    link.textContent = page ? `Read this page for ${latest.name}` : `Go to the manual for ${latest.name}`;
    const notice = document.createElement("aside");
    notice.className = "version-notice";
    notice.ariaLabel = "Old version";
    notice.append(`This is the manual for ${ownName}, which is not the latest version. `, link, ".");
    document.querySelector("main")?.before(notice);
  }

  load("versions.js").then(() => {
    // The label would lead to a list that nobody wrote.
    if (!loaded.binderyVersions) return label.removeAttribute("href");
    const { versions, latest } = loaded.binderyVersions;
    label.replaceWith(switcher(versions, latest));
    const newest = versions.find(({ name }) => name === latest);
    if (newest && versions.some(({ name, old }) => old && name === ownName)) showNotice(newest);
  });
})();
