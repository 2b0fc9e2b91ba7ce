// Step 2: a new exam from files or pasted text, and the list of saved ones.
import { follow, form, request, startJob } from "./api.js";
import {
  acceptFiles,
  actions,
  attempt,
  busy,
  button,
  fillFolded,
  find,
  make,
  said,
  when,
} from "./dom.js";
import { say } from "./language.js";
import { giveKey, optionsIn, showOptions } from "./reading.js";
import { addressOf, onChange, openExam, save, state } from "./state.js";

export function startExam() {
  acceptFiles(find("#exam-files"), (files) => add("work", { files }));
  const text = find("#exam-text");
  text.value = state.work.pasted;
  find("#paste").open = text.value !== "" && !state.exam;
  text.oninput = keepPasted;
  find("#read-text").onclick = () => {
    if (text.value.trim()) add("work/pasted", { text: text.value, name: say("pasted") });
    else text.focus();
  };
  onChange(draw);
  if (state.work.reading) watch(() => state.work.reading);
}

let [isSending, isKept] = [false, true];

/** One request at a time, so that an earlier text never lands on a later one. */
async function keepPasted() {
  isKept = false;
  if (isSending) return;
  isSending = true;
  await attempt("notSaved", async () => {
    for (let sent; sent !== find("#exam-text").value; ) {
      sent = find("#exam-text").value;
      await request("PUT", "work/pasted", { text: sent });
    }
    isKept = true;
  });
  isSending = false;
}

export const hasUnsavedText = () => !isKept;

function add(path, fields) {
  watch(() => startJob("POST", path, form(fields)), (advised) => offer(advised, path, fields));
}

function watch(start, onRefusal = () => {}) {
  find("#retry").hidden = find("#as-key").hidden = true;
  busy(find("#exam"), "notRead", async (report) => {
    report("readingExam");
    const job = await follow(await start(), report, "readingExam").catch((failure) => {
      onRefusal(failure.words.settings ?? []);
      throw failure;
    });
    await openExam(job.exam);
  });
}

/** What a refusal advises. It applies to the refused file, and to no later one. */
function offer(advised, path, fields) {
  const [retry, asKey] = [find("#retry"), find("#as-key")];
  retry.hidden = !advised.some((name) => ["encoding", "first_index"].includes(name));
  showOptions(retry, fields);
  retry.onchange = () => add(path, { ...fields, ...optionsIn(retry) });
  asKey.hidden = !(advised.includes("key") && fields.files && state.exam);
  asKey.onclick = () => {
    asKey.hidden = true;
    find("#exam .status").replaceChildren();
    giveKey(fields.files);
  };
}

function draw() {
  const { exams } = state.work;
  find("#exams").replaceChildren(...exams.filter((exam) => !exam.deleted).map(examRow));
  fillFolded("#deleted", "deletedExams", exams.filter((exam) => exam.deleted).map(deletedRow));
}

function examRow({ id, name, questions, changed }) {
  const onclick = (event) => {
    event.preventDefault();
    attempt("notLoaded", () => openExam(id));
  };
  return make(
    "li",
    {},
    make("a", { href: addressOf(id), onclick, ariaCurrent: String(id === state.exam?.id) }, name),
    said("hint", "examSize", questions),
    when(changed),
    actions(
      button("rename", () => {
        const chosen = prompt(say("newName"), name)?.trim().slice(0, 200);
        if (chosen) save("PATCH", `work/${id}`, { name: chosen });
      }),
      button("delete", async () => {
        await save("PATCH", `work/${id}`, { deleted: true });
        find("#deleted").open = true;
      }),
    ),
  );
}

function deletedRow({ id, name, deleted }) {
  return make(
    "li",
    {},
    make("span", {}, name),
    when(deleted),
    actions(
      button("restore", () => save("PATCH", `work/${id}`, { deleted: false })),
      button("erase", () => confirm(say("reallyErase", name)) && save("DELETE", `work/${id}`)),
    ),
  );
}
