// Building blocks for the page. Strings become text nodes, never markup.
import { saying } from "./language.js";

export const find = (selector) => document.querySelector(selector);

export function make(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export function acceptFiles(input, take) {
  const zone = input.closest(".drop");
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

/** Run `work` with the section's controls disabled, showing its progress or why it failed. */
export async function busy(section, failure, work) {
  const controls = section.querySelector("fieldset");
  const status = section.querySelector(".status");
  const [bar, label, detail] = [make("progress"), make("span"), make("span", { className: "hint" })];
  const report = (key, { step, done, total } = {}) => {
    saying(label, key);
    detail.textContent = total ? `${done} / ${total}` : (step ?? "");
    if (total) Object.assign(bar, { max: total, value: done });
    if (!bar.isConnected) status.replaceChildren(bar, label, " ", detail);
  };
  controls.disabled = true;
  try {
    await work(report);
    status.replaceChildren();
  } catch (error) {
    const heading = saying(make("b"), failure);
    const reason = saying(make("span"), error.message);
    status.replaceChildren(make("p", { className: "error" }, heading, reason));
  } finally {
    controls.disabled = false;
  }
}

/** Tell the results that what they were made from has changed. */
export const announceChange = () => document.dispatchEvent(new Event("inputs-changed"));
