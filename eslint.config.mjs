import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "public/", "tests/fixtures/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    // Classic scripts, since a browser loads no module from `file://`.
    files: ["themes/**/*.js", "assets/scripts/**/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
  },
  {
    // Tests run in Node, and hand functions to the browser.
    files: ["**/*.mjs"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
