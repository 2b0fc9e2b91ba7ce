// Step 4: the lessons to use, and answering or checking.
import { Failure, follow, startJob } from "./api.js";
import { busy, find, make, said } from "./dom.js";
import { saying } from "./language.js";
import { built } from "./library.js";
import { showLatestResult } from "./results.js";
import { examPath, loadLibrary, loadWork, onChange, redraw, save, saved, state } from "./state.js";

let latestRun = Promise.resolve();
let watched = null;
let drawn = null;

export function startRunning() {
  for (const task of ["answers", "check"]) {
    find(`#run-${task}`).onclick = () => watch(() => start(task));
  }
  const choose = (lessons) => save("PATCH", examPath(), { lessons });
  find("#lessons ul").onchange = () =>
    choose([...document.querySelectorAll("#lessons :checked")].map((box) => box.value));
  find("#all-lessons").onclick = () => choose([]);
  onChange(draw);
}

async function start(task) {
  const path = examPath(`/results/${task}`);
  await Promise.all([built(), saved()]);
  await loadLibrary(); // which another window may have changed
  redraw();
  if (!state.lessons.length && !state.library.given.wikipedia) throw new Failure("needTextbook");
  if (state.library.alike.length) throw new Failure("chooseEdition");
  return startJob("POST", path, undefined, { escalate: find("#escalate input").checked });
}

/** A job goes on while another exam is open, and is followed again when its own is. */
function watch(getJob) {
  const { id } = state.exam;
  const isOpen = () => state.exam?.id === id;
  watched = id;
  latestRun = latestRun.then(() =>
    busy(find("#running"), "notDone", async (report) => {
      try {
        report("working");
        await follow(await getJob(), report, "working", isOpen);
        if (!isOpen()) return;
        await loadWork();
        await showLatestResult();
      } finally {
        if (isOpen()) state.exam.running = null;
        if (watched === id) watched = null;
      }
    }),
  );
}

function draw() {
  const { exam, library, work } = state;
  find("#running").hidden = !exam;
  if (exam?.id !== drawn) {
    find("#running .status").replaceChildren();
    find("#escalate input").checked = false; // leave is given for one exam at a time
  }
  drawn = exam?.id;
  if (!exam) return;
  if (exam.running && watched !== exam.id) watch(() => exam.running);
  drawLessons(exam.lessons);
  saying(find("#check-help"), library.previous.length ? "checkHelpWithPrevious" : "checkHelp");
  const model = work.language_model;
  find("#escalate").hidden = !model;
  if (model) saying(find("#escalate span"), "escalate", model.name, model.host);
}

function drawLessons(chosen) {
  const known = new Set(state.lessons.map(({ id }) => id));
  const gone = chosen.filter((id) => !known.has(id)).map((id) => ({ id }));
  const rows = [...gone, ...state.lessons].map(({ id, title, file }) => {
    const box = { type: "checkbox", id: `lesson-${id}`, value: id, checked: chosen.includes(id) };
    const about = known.has(id) ? make("span", { className: "hint" }, file) : said("note", "gone");
    return make("li", {}, make("label", {}, make("input", box), title || id, " ", about));
  });
  saying(find("#lessons summary"), chosen.length ? "someLessons" : "allLessons", chosen.length);
  find("#lessons ul").replaceChildren(...rows);
  find("#all-lessons").hidden = !chosen.length;
}
