import js from "@eslint/js";
import globals from "globals";

const asHtml = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "Players' text must stay text.",
}));

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { "no-restricted-properties": ["error", ...asHtml] } },
  { files: ["*.js"], languageOptions: { globals: globals.node } },
];
