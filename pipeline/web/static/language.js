// An element with data-say holds a key of WORDS, and is worded again when the language changes.
import { WORDS } from "./words.js";

export let language =
  localStorage.getItem("language") ?? (navigator.language.startsWith("zh") ? "zh" : "en");

export function say(key, ...values) {
  if (!Object.hasOwn(WORDS, key)) return key; // the server's own message
  const wording = WORDS[key][language === "zh" ? 0 : 1];
  return wording.replace(/\{(\d)\}/g, (_, place) => values[place].toLocaleString("en"));
}

export function saying(node, key, ...values) {
  Object.assign(node.dataset, { say: key, values: JSON.stringify(values) });
  node.textContent = say(key, ...values);
  return node;
}

export function startLanguages() {
  for (const choice of document.querySelectorAll("[name=language]")) {
    choice.checked = choice.value === language;
    choice.addEventListener("change", () => {
      language = choice.value;
      localStorage.setItem("language", language);
      reword();
    });
  }
  reword();
}

function reword() {
  document.documentElement.lang = language === "zh" ? "zh-Hant" : "en";
  document.title = say("title");
  for (const node of document.querySelectorAll("[data-say]")) {
    node.textContent = say(node.dataset.say, ...JSON.parse(node.dataset.values ?? "[]"));
  }
}
