// Step 4: the answers and their downloads.
import { request, runJob } from "./api.js";
import { busy, find } from "./dom.js";
import { language } from "./language.js";
import { hasTextbooks } from "./library.js";
import { questions } from "./questions.js";

let shownJob = null;
let changed = false;

export function startResults() {
  find("#answer").addEventListener("click", () => busy(find("#reading"), "notAnswered", answer));
  find(".languages").addEventListener("change", linkDownloads);
  document.addEventListener("inputs-changed", () => {
    changed = true;
    find("#stale").hidden = false;
  });
}

async function answer(report) {
  report("answering");
  if (!(await hasTextbooks())) throw new Error("needTextbook");
  changed = false;
  const options = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ questions }),
  };
  const { job } = await runJob("answers", options, (running) => report("answering", running));
  // The page's only markup from outside: the server's template, which escapes every value.
  find("#view").innerHTML = await (await request(`jobs/${job}/view`)).text();
  shownJob = job;
  linkDownloads();
  find("#stale").hidden = !changed;
  find("#question-list").open = false;
  find("#results").hidden = false;
  find("#results").scrollIntoView();
}

function linkDownloads() {
  for (const link of document.querySelectorAll("[data-kind]")) {
    link.href = `/api/jobs/${shownJob}/answers.${link.dataset.kind}?language=${language}`;
  }
}
