import { startExam } from "./exam.js";
import { startLanguages } from "./language.js";
import { startLibrary } from "./library.js";
import { startQuestions } from "./questions.js";
import { startResults } from "./results.js";

// Otherwise the browser leaves the page to show a dropped file, and the corrections are lost.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
}

startLanguages();
startLibrary();
startExam();
startQuestions();
startResults();
