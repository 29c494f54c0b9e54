// The theme's words in the site's language. Bindery puts the table before this script, in `early.js`.
/* exported binderySay */

/**
 * The words of a key of `themes/default/words/en.toml`, with each `{name}` filled in.
 * @param {string} key
 * @param {Record<string, string>} values
 */
function binderySay(key, values = {}) {
  /** @type {Window & { binderyWords?: Record<string, string> }} */
  const loaded = window;
  return (loaded.binderyWords?.[key] ?? key).replace(/\{(\w+)\}/g, (written, name) => values[name] ?? written);
}
