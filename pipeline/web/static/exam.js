// Step 2: the exam, from a file or pasted, with its key file.
import { posting, requestJson } from "./api.js";
import { acceptFiles, busy, find } from "./dom.js";
import { say } from "./language.js";
import { isCorrected, showExam } from "./questions.js";

let paper = null;

export function startExam() {
  acceptFiles(find("#exam-file"), read);
  find("#read-text").addEventListener("click", () => {
    const text = find("#exam-text");
    if (text.value.trim()) read([new File([text.value], `${say("pasted")}.txt`)]);
    else text.focus();
  });
  find("#drop-key").addEventListener("click", () => {
    find("#key-file").value = "";
    optionsChanged();
  });
  find("#exam-options").addEventListener("change", optionsChanged);
}

function optionsChanged() {
  find("#drop-key").hidden = !find("#key-file").value;
  if (paper) read([paper]);
}

function read(files) {
  if (isCorrected() && !confirm(say("loseCorrections"))) return;
  busy(find("#exam"), "notRead", async (report) => {
    if (files.length > 1) throw new Error("oneExam");
    report("readingExam");
    [paper] = files;
    const key = find("#key-file").files[0];
    const fields = [
      ["exam", paper],
      ["key", key],
      ["encoding", find("#encoding").value],
      ["first_index", find("#first-index").value],
    ];
    // The key file is named too, lest one left from the last exam go unnoticed.
    const name = key ? `${paper.name} + ${key.name}` : paper.name;
    showExam(name, await requestJson("exams", posting(fields)));
  });
}
