// The dialog that corrects, adds or deletes one question.
import { request } from "./api.js";
import { busy, find } from "./dom.js";
import { isVoided, keyFields, keyText } from "./keys.js";
import { examPath, loadWork, state } from "./state.js";

/** With no entry, a question is added, under `id` if that is given. */
export function editQuestion(entry, id = firstFreeId()) {
  const dialog = find("#editor");
  const form = dialog.querySelector("form");
  const question = entry?.question ?? { id, type: "single" };
  const path = examPath(entry ? `/questions/${entry.number}` : "/questions");
  const send = (...parts) =>
    busy(dialog, "notSaved", async () => {
      await request(...parts);
      await loadWork();
      dialog.close();
    });
  fill(form.elements, question);
  const before = entry ? collect(form.elements, question) : {};
  find("#editor .status").replaceChildren();
  find("#cancel-edit").onclick = () => dialog.close();
  find("#delete-question").hidden = !entry;
  find("#delete-question").onclick = () => {
    find("#question-list").open = true; // where it can be restored
    send("PUT", `${path}/deleted`, true);
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    // Only what she changed is sent, so that all else stays exactly as it was.
    const changed = Object.entries(collect(form.elements, question)).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]),
    );
    send(entry ? "PATCH" : "POST", path, Object.fromEntries(changed));
  };
  dialog.showModal();
}

function firstFreeId() {
  const taken = new Set(state.exam.entries.map(({ question }) => question.id));
  let number = 1;
  while (taken.has(String(number))) number += 1;
  return String(number);
}

const hasOptions = (type) => ["single", "multiple"].includes(type);

function fill(fields, question) {
  fields.number.value = question.id;
  fields.type.value = question.type;
  fields.key.value = keyText(question);
  fields.voided.checked = isVoided(question);
  fields.stem.value = question.question ?? "";
  fields.options.value = (question.options ?? []).map((o) => o.replaceAll("\n", " ")).join("\n");
  fields.passage.value = question.passage ?? "";
  fields.type.onchange = fields.voided.onchange = () => {
    find("#options-field").hidden = !hasOptions(fields.type.value);
    find("#blank-help").hidden = fields.type.value !== "fill_in";
    fields.key.disabled = fields.voided.checked;
  };
  fields.type.onchange();
}

function collect(fields, { labels }) {
  const type = fields.type.value;
  const options = fields.options.value.split("\n").map((line) => line.trim()).filter(Boolean);
  return {
    id: fields.number.value.trim(),
    type,
    passage: fields.passage.value.trim(),
    question: fields.stem.value.trim(),
    options: hasOptions(type) ? options : null,
    ...(fields.voided.checked ? { accepted: [] } : keyFields(fields.key.value, { type, labels })),
  };
}
