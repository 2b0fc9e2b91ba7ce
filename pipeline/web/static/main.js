import { attempt, find } from "./dom.js";
import { hasUnsavedText, startExam } from "./exam.js";
import { startLanguages } from "./language.js";
import { startLibrary } from "./library.js";
import { startQuestions } from "./questions.js";
import { startReading } from "./reading.js";
import { startResults } from "./results.js";
import { startRunning } from "./running.js";
import { loadLibrary, loadWork, redraw, state } from "./state.js";

// Otherwise the browser leaves the page to show a dropped file.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
}
addEventListener("beforeunload", (event) => {
  if (find("#editor").open || hasUnsavedText()) event.preventDefault();
});

for (const place of document.querySelectorAll(".options-go-here")) {
  place.append(find("#options").content.cloneNode(true));
}
startLanguages();
await attempt("notLoaded", async () => {
  await loadLibrary();
  await loadWork();
  const steps = [startLibrary, startExam, startReading, startQuestions, startRunning, startResults];
  for (const start of steps) start();
  addEventListener("popstate", () => attempt("notLoaded", loadWork));
  find("#question-list").open = !state.exam?.results.length;
  redraw();
  find("main").hidden = false;
});
