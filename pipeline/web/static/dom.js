// Building blocks for the page. Strings become text nodes, never markup.
import { saying } from "./language.js";

export const find = (selector) => document.querySelector(selector);

export function make(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export const said = (className, ...words) => saying(make("span", { className }), ...words);

/** `name` is a key of WORDS. */
export const button = (name, onclick, className = "quiet") =>
  saying(make("button", { name, onclick, className }), name);

export const actions = (...buttons) => make("span", { className: "actions" }, ...buttons);

export function tickBox(name, id, checked, onTick) {
  const box = make("input", { type: "checkbox", id, checked, onchange: () => onTick(box.checked) });
  return make("label", { className: `tick ${name}` }, box, said("", name));
}

export function when(seconds) {
  const style = { month: "numeric", day: "numeric", hour: "2-digit", minute: "2-digit" };
  const text = new Date(seconds * 1000).toLocaleString("zh-TW", { ...style, hourCycle: "h23" });
  return make("span", { className: "hint" }, text);
}

/** Fill a folded list, which is hidden while it is empty. */
export function fillFolded(selector, heading, rows) {
  find(selector).hidden = !rows.length;
  saying(find(`${selector} summary`), heading, rows.length);
  find(`${selector} ul`).replaceChildren(...rows);
}

export function acceptFiles(input, take) {
  const zone = input.closest("label");
  input.addEventListener("change", () => {
    const files = [...input.files];
    input.value = ""; // so that choosing the same file again counts as a change
    if (files.length) take(files);
  });
  zone.addEventListener("dragover", () => zone.classList.add("over"));
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", ({ dataTransfer }) => {
    zone.classList.remove("over");
    if (dataTransfer.files.length && !input.matches(":disabled")) take([...dataTransfer.files]);
  });
}

export function explained(heading, error) {
  if (!error.words) console.error(error);
  const reason = said("", error.words ?? "unexpected");
  return make("p", { className: "error" }, saying(make("b"), heading), reason);
}

/** Run `work` with the section's controls disabled, showing its progress or why it failed. */
export async function busy(section, failure, work) {
  const controls = section.querySelector("fieldset");
  const status = section.querySelector(".status");
  const [bar, label] = [make("progress"), make("span")];
  const report = (key, { step, done, total } = {}) => {
    const counted = total ? make("span", { className: "hint" }, `${done} / ${total}`) : "";
    if (total) Object.assign(bar, { max: total, value: done });
    label.replaceChildren(said("", key), " ", step ? said("hint", step) : "", " ", counted);
    if (!bar.isConnected) status.replaceChildren(bar, label);
  };
  controls.disabled = true;
  try {
    await work(report);
    status.replaceChildren();
  } catch (error) {
    status.replaceChildren(explained(failure, error));
  } finally {
    controls.disabled = false;
  }
}

/** Run `work`, and show a failure wherever the page is scrolled to. */
export async function attempt(failure, work) {
  const alert = find("#alert");
  try {
    await work();
    alert.replaceChildren();
  } catch (error) {
    const close = button("close", () => alert.replaceChildren());
    alert.replaceChildren(explained(failure, error), close);
  }
}
