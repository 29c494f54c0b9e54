// Inlined in a page without its comment lines and line ends, so every statement needs its semicolon.
/* exported forward */

/**
 * Sends the reader on from an old anchor or page.
 * @param {Record<string, string[]>} routes For each URL, the old ids that lead there. After `#` the id is kept.
 * @param {string | null} fallback Where any other reader goes, with the fragment kept.
 */
function forward(routes, fallback) {
  const go = () => {
    const id = new URLSearchParams("id=" + location.hash.slice(1).replace(/[+&]/g, encodeURIComponent)).get("id") ?? "";
    const route = Object.keys(routes).find((url) => routes[url].includes(id));
    if (route) location.replace(route.endsWith("#") ? route + location.hash.slice(1) : route);
    else if (fallback) location.replace(fallback.includes("#") ? fallback : fallback + location.hash);
  };
  addEventListener("hashchange", go);
  go();
}
