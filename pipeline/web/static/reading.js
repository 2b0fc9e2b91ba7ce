// Step 3: how the exam on screen was read, its key file, and what could not be read.
import { follow, form, startJob } from "./api.js";
import { acceptFiles, busy, button, find, make, said } from "./dom.js";
import { editQuestion } from "./editor.js";
import { saying } from "./language.js";
import { keptEntries } from "./questions.js";
import { examPath, loadWork, onChange, save, state } from "./state.js";

const LOST = ["unread", "unsupported"];
let drawn = null;

export function startReading() {
  acceptFiles(find("#key-file"), giveKey);
  find("#drop-key").onclick = () => readAgain("DELETE", "/key");
  const options = find("#reading-options");
  options.onchange = () => readAgain("PUT", "/reading", form(optionsIn(options)));
  onChange(draw);
}

export const optionsIn = (node) =>
  Object.fromEntries([...node.querySelectorAll("select")].map(({ name, value }) => [name, value]));

export function showOptions(node, values) {
  for (const select of node.querySelectorAll("select")) select.value = values[select.name] ?? "";
}

export const giveKey = ([key]) => readAgain("PUT", "/key", form({ key }));

function readAgain(method, rest, body) {
  busy(find("#reading"), "notReread", async (report) => {
    report("readingExam");
    const job = await startJob(method, examPath(rest), body);
    await follow(job, report, "readingExam").finally(loadWork);
  });
}

function draw() {
  const { exam } = state;
  find("#reading").hidden = !exam;
  if (exam?.id !== drawn) find("#reading .status").replaceChildren();
  drawn = exam?.id;
  if (!exam) return;
  const questions = keptEntries().map((entry) => entry.question);
  const keyed = questions.filter((question) => question.answer).length;
  const lost = exam.problems
    .filter(({ kind }) => LOST.includes(kind))
    .reduce((count, { ids }) => count + (ids.length || 1), 0);
  find("#exam-name").textContent = exam.name;
  saying(find("#account"), lost ? "accountWithLost" : "account", questions.length, keyed, lost);
  find("#problems").replaceChildren(...exam.problems.map(problemRow));
  find("#notes").replaceChildren(...exam.notes.map((note) => make("li", {}, said("", note))));
  find("#key-name").textContent = exam.key_name;
  find("#drop-key").hidden = !exam.key_name;
  showOptions(find("#reading-options"), exam);
}

function problemRow({ number, kind, place, reason, ids: [id] }) {
  const entry = keptEntries().find(({ question }) => question.id === id);
  return make(
    "li",
    {},
    make("p", {}, saying(make("b"), kind), said("place", place), said("", reason)),
    kind === "key problem" && entry && button("edit", () => editQuestion(entry)),
    kind === "unread" && button("typeIn", () => editQuestion(null, id)),
    button("dismiss", () => save("PATCH", examPath(), { dismissed: number })),
  );
}
