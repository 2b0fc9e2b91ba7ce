// The answers or the findings, the teacher's marks on them, and their downloads.
import { request } from "./api.js";
import { attempt, button, find, make, said, tickBox } from "./dom.js";
import { editQuestion } from "./editor.js";
import { language, saying } from "./language.js";
import { keptEntries } from "./questions.js";
import { examPath, loadWork, onChange, save, saved, state } from "./state.js";

let [task, viewed] = [null, null];

export function startResults() {
  for (const link of document.querySelectorAll("[data-kind]")) {
    link.onclick = () => attempt("notDownloaded", () => download(link.dataset.kind));
  }
  find("#tasks").onchange = ({ target }) => attempt("notShown", () => show(target.value));
  find("#view").onchange = ({ target }) => {
    if (target.name === "filter") localStorage.setItem(`filter ${viewed}`, target.value);
  };
  onChange(draw);
}

export async function showLatestResult() {
  await show(state.exam.results[0].task);
  find("#question-list").open = false;
  find("#results").scrollIntoView();
}

const viewPath = () => examPath(`/results/${task}`);

function draw() {
  const { exam } = state;
  if (exam?.results.length && viewed === viewPath()) return drawAround();
  find("#results").hidden = true;
  viewed = null;
  if (exam?.results.length) attempt("notShown", () => show(exam.results[0].task));
}

async function show(chosen) {
  task = chosen;
  const path = viewPath();
  const view = await (await request("GET", path)).text();
  if (!state.exam || path !== viewPath()) return;
  viewed = path;
  // The page's only markup from outside: the server's template, which escapes every value.
  find("#view").innerHTML = view;
  for (const radio of document.querySelectorAll("[name=filter]:enabled")) {
    if (radio.value === localStorage.getItem(`filter ${path}`)) radio.checked = true;
  }
  drawAround();
  find("#results").hidden = false;
}

function drawAround() {
  const { name, results } = state.exam;
  saying(find("#results h2"), `${task}Of`, name);
  find("#stale").hidden = !results.find((result) => result.task === task).stale;
  find("#tasks").hidden = results.length < 2;
  find(`#tasks [value=${task}]`).checked = true;
  const entries = new Map(keptEntries().map((entry) => [entry.question.id, entry]));
  for (const card of document.querySelectorAll(".card[data-id]")) {
    const entry = entries.get(card.dataset.id);
    card.querySelector(".review")?.remove();
    const controls = entry ? review(entry) : [said("hint", "gone")];
    card.append(make("div", { className: "review" }, ...controls));
  }
  countChecked();
}

function countChecked() {
  const entries = keptEntries();
  const checked = entries.filter((entry) => entry.checked);
  saying(find("#checked-count"), "checkedCount", checked.length, entries.length);
}

function review(entry) {
  const { number, checked } = entry;
  // Marks come in quick succession and change nothing else, so a large bank is not fetched again.
  const mark = (ticked) =>
    save("PUT", examPath(`/questions/${number}/checked`), ticked, () => {
      if (!state.exam?.entries.includes(entry)) return loadWork();
      entry.checked = ticked;
      countChecked();
    });
  return [
    Object.assign(button("edit", () => editQuestion(entry)), { id: `review-${number}` }),
    tickBox("checked", `checked-${number}`, checked, mark),
  ];
}

/** Fetched, not linked to, so that a failure can be explained. */
async function download(kind) {
  await saved();
  const query = { written_in: language, filter: find("[name=filter]:checked").value };
  const response = await request("GET", `${viewPath()}.${kind}`, undefined, query);
  const name = response.headers.get("Content-Disposition").split("''")[1];
  const href = URL.createObjectURL(await response.blob());
  make("a", { href, download: decodeURIComponent(name) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
