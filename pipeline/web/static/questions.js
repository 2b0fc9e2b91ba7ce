// Step 3: how the exam was read, and the teacher's corrections.
import { announceChange, find, make } from "./dom.js";
import { editQuestion, keysOf } from "./editor.js";
import { saying } from "./language.js";

export let questions = [];
let examName = "";
let corrected = false;

export const isCorrected = () => corrected;

export function startQuestions() {
  find("#add-question").addEventListener("click", () => edit(null));
}

export function showExam(name, exam) {
  [examName, questions, corrected] = [name, exam.questions, false];
  find("#problems").replaceChildren(
    ...exam.problems.map(({ kind, place, reason }) => remark(kind, `${place}: ${reason}`)),
    ...exam.notes.map((note) => remark("note", note)),
  );
  find("#reading").hidden = false;
  find("#reading .status").replaceChildren();
  find("#question-list").open = true;
  showQuestions();
  announceChange();
}

function remark(kind, text) {
  return make("li", { className: kind === "note" ? "note" : "" }, saying(make("b"), kind), text);
}

function showQuestions() {
  const keyed = questions.filter((question) => keysOf(question).length).length;
  saying(find("#account"), "account", examName, questions.length, keyed);
  find("#questions").replaceChildren(...questions.map(row));
  find("#answer").disabled = !questions.length;
}

function row(question) {
  const tag = (kind, ...words) => saying(make("span", { className: `tag ${kind}` }), ...words);
  const options = (question.options ?? []).map((option, place) =>
    make("li", {}, `(${String.fromCharCode(65 + place)}) ${option}`),
  );
  return make(
    "li",
    {},
    make("span", { className: "number" }, question.id),
    make(
      "div",
      { className: "wording", lang: "zh-Hant" },
      question.passage && make("p", { className: "passage" }, question.passage),
      make("p", {}, question.question),
      make("ul", { className: "options" }, ...options),
    ),
    question.flags?.includes("needs_figure") && tag("warn", "needsFigure"),
    question.type !== "single" && tag("", question.type),
    question.answer && tag("good", "key", keysOf(question).join("/")),
    question.accepted?.length === 0 && tag("", "voided"),
    negationBox(question),
    saying(make("button", { className: "quiet", onclick: () => edit(question) }), "edit"),
  );
}

function negationBox(question) {
  const box = make("input", {
    type: "checkbox",
    checked: question.read_as_negated,
    // A statement is judged as it is worded: it has no false option to ask for.
    disabled: question.type === "true_false",
    onchange() {
      question.negated = question.read_as_negated = box.checked;
      noteCorrection();
    },
  });
  return make("label", { className: "negation" }, box, saying(make("span"), "negated"));
}

function edit(question) {
  const others = questions.filter((other) => other !== question);
  editQuestion(question, new Set(others.map(({ id }) => id)), (saved) => {
    if (!saved) questions = others;
    else if (question) questions[questions.indexOf(question)] = saved;
    else questions.splice(placeFor(saved.id), 0, saved);
    showQuestions();
    noteCorrection();
  });
}

/** A question that was not read goes back into the gap in the numbering. */
function placeFor(id) {
  const isBefore = (other) => other.id.localeCompare(id, "en", { numeric: true }) < 0;
  return questions.findLastIndex(isBefore) + 1;
}

function noteCorrection() {
  corrected = true;
  announceChange();
}
