// Step 3: the list of questions.
import { button, find, make, said, tickBox } from "./dom.js";
import { editQuestion } from "./editor.js";
import { isVoided, keyText, labelOf } from "./keys.js";
import { examPath, onChange, save, state } from "./state.js";

export const keptEntries = () => state.exam.entries.filter((entry) => !entry.deleted);

export function startQuestions() {
  find("#add-question").onclick = () => editQuestion(null);
  find("#question-list").ontoggle = draw;
  onChange(draw);
}

/** A bank may have thousands, so they are drawn only while they can be seen. */
function draw() {
  const entries = find("#question-list").open ? (state.exam?.entries ?? []) : [];
  const rows = entries.map((entry, place) =>
    entry.deleted ? deletedRow(entry) : row(entry, entries[place - 1]),
  );
  find("#questions").replaceChildren(...rows);
}

function row(entry, before) {
  const { number, question } = entry;
  const options = (question.options ?? []).map((option, place) =>
    make("li", {}, make("span", { className: "letter" }, labelOf(question, place)), option),
  );
  const goesOn = before && !before.deleted && before.question.passage === question.passage;
  const tick = (negated) => save("PATCH", examPath(`/questions/${number}`), { negated });
  return make(
    "li",
    {},
    make("span", { className: "number" }, question.id),
    make(
      "div",
      { className: "wording", lang: "zh-Hant" },
      question.passage && !goesOn && make("p", { className: "passage" }, question.passage),
      make("p", {}, question.question),
      ...(question.figure_images ?? []).map((src) =>
        make("img", { className: "figure", src, alt: "題目的圖 Figure" }),
      ),
      make("ul", { className: "options" }, ...options),
    ),
    question.flags?.includes("needs_figure") && said("tag warn", "needsFigure"),
    question.type !== "single" && said("tag", question.type),
    question.answer && said("tag good", "key", keyText(question)),
    isVoided(question) && said("tag", "voided"),
    // A statement or a blank is judged as it is worded: it has no false option to ask for.
    options.length > 0 && tickBox("negated", `negated-${number}`, question.read_as_negated, tick),
    Object.assign(button("edit", () => editQuestion(entry)), { id: `edit-${number}` }),
  );
}

function deletedRow({ number, question }) {
  return make(
    "li",
    { className: "deleted" },
    make("s", { className: "wording" }, `${question.id} ${question.question}`),
    button("restore", () => save("PUT", examPath(`/questions/${number}/deleted`), false)),
  );
}
