// The dialog that corrects, adds or deletes one question.
import { posting, requestJson } from "./api.js";
import { busy, find } from "./dom.js";
import { say } from "./language.js";

export const keysOf = (question) => question.accepted ?? (question.answer ? [question.answer] : []);

/** `done` is given the saved question, or null when it is deleted. */
export function editQuestion(question, takenIds, done) {
  const dialog = find("#editor");
  const form = dialog.querySelector("form");
  const finish = (saved) => {
    dialog.close();
    done(saved);
  };
  fill(form.elements, question ?? { id: firstFree(takenIds), type: "single" });
  find("#editor .status").replaceChildren();
  find("#cancel-edit").onclick = () => dialog.close();
  Object.assign(find("#delete-question"), { hidden: !question, onclick: () => finish(null) });
  form.onsubmit = (event) => {
    event.preventDefault();
    const record = collect(form.elements, question ?? {});
    busy(dialog, "notSaved", async () => {
      if (takenIds.has(record.id)) throw new Error("numberTaken");
      finish(await checked(record));
    });
  };
  dialog.showModal();
}

function firstFree(takenIds) {
  let number = 1;
  while (takenIds.has(String(number))) number += 1;
  return String(number);
}

const optionLines = (question) =>
  (question.options ?? []).map((option) => option.replaceAll("\n", " ")).join("\n");

function fill(fields, question) {
  fields.number.value = question.id;
  fields.type.value = question.type;
  fields.key.value = keysOf(question).join("/");
  fields.stem.value = question.question ?? "";
  fields.options.value = optionLines(question);
  fields.passage.value = question.passage ?? "";
  fields.type.onchange = () => {
    find("#options-field").hidden = fields.type.value === "true_false";
  };
  fields.type.onchange();
}

function collect(fields, before) {
  const pieces = (text, separator) => text.split(separator).map((s) => s.trim()).filter(Boolean);
  const keys = pieces(fields.key.value.normalize("NFKC").toUpperCase(), "/");
  const stem = fields.stem.value.trim();
  // Untouched options are kept whole: one may be blank (a picture) or span lines.
  const untouched = fields.options.value === optionLines(before);
  const options = untouched ? before.options : pieces(fields.options.value, "\n");
  return {
    id: fields.number.value.trim(),
    type: fields.type.value,
    passage: fields.passage.value.trim(),
    question: stem,
    options: fields.type.value === "true_false" ? undefined : options,
    answer: keys[0],
    accepted: keys.length > 1 ? keys : undefined,
    // New wording is judged afresh, for negation and for figures.
    ...(stem === before.question && { negated: before.negated, flags: before.flags }),
  };
}

/** The server reads the question as it would any exam's, so a mistake shows at once. */
async function checked(record) {
  const file = new File([JSON.stringify(record)], `${say("stem")}.jsonl`);
  const { questions, problems } = await requestJson("exams", posting([["exam", file]]));
  if (problems.length) throw new Error(problems[0].reason);
  return questions[0];
}
