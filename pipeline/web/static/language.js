// Words are a key of WORDS, or the server's {en, zh}. An element that says some is worded again
// when the language changes.
import { WORDS } from "./words.js";

export let language =
  localStorage.getItem("language") ?? (navigator.language.startsWith("zh") ? "zh" : "en");

export function say(words, ...values) {
  if (typeof words === "object") return words[language];
  if (!Object.hasOwn(WORDS, words)) return words; // the server has it in one language only
  const wording = WORDS[words][language === "zh" ? 0 : 1];
  return wording.replace(/\{(\d)\}/g, (_, place) => values[place].toLocaleString("en"));
}

export function saying(node, ...parts) {
  node.dataset.said = JSON.stringify(parts);
  node.textContent = say(...parts);
  return node;
}

export function startLanguages() {
  for (const node of document.querySelectorAll("[data-say]")) saying(node, node.dataset.say);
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
  for (const node of document.querySelectorAll("[data-said]")) {
    node.textContent = say(...JSON.parse(node.dataset.said));
  }
}
