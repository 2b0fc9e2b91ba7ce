// What the server holds. The page keeps no work of its own: it sends each change, and redraws.
import { ask, request } from "./api.js";
import { attempt, find } from "./dom.js";

export const state = { library: null, lessons: [], work: null, exam: null };

const drawers = [];
let latestSave = Promise.resolve();

export const onChange = (draw) => drawers.push(draw);

export function redraw() {
  const focused = document.activeElement.id;
  for (const draw of drawers) draw();
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

export async function loadLibrary() {
  state.library = await ask("GET", "textbooks");
  state.lessons = (await ask("GET", "lessons")).lessons;
}

/** The address names the exam on screen, so a reload and Back return to it. */
export const addressOf = (exam) => `?exam=${exam}`;

export async function loadWork() {
  const work = await ask("GET", "work");
  const kept = work.exams.filter((exam) => !exam.deleted);
  const shown = kept.find((exam) => addressOf(exam.id) === location.search) ?? kept[0];
  const address = shown ? addressOf(shown.id) : "";
  if (address !== location.search) history.replaceState(null, "", `/${address}`);
  const exam = shown ? await ask("GET", `work/${shown.id}`) : null;
  if (address !== location.search) return; // another was opened meanwhile
  Object.assign(state, { work, exam });
  redraw();
}

export async function openExam(id) {
  history.pushState(null, "", addressOf(id));
  await loadWork();
  find("#question-list").open = !state.exam?.results.length;
}

/** Send a small change after those before it. If it fails, the page goes back to what is saved. */
export function save(method, path, body, then = loadWork) {
  latestSave = latestSave.then(() =>
    attempt("notSaved", async () => {
      await request(method, path, body).catch((failure) => {
        redraw();
        throw failure;
      });
      await then();
    }),
  );
  return latestSave;
}

export const saved = () => latestSave;

export const examPath = (rest = "") => `work/${state.exam.id}${rest}`;
