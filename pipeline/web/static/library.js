// Step 1: the textbooks, their previous editions, and those lately removed.
import { follow, form, startJob } from "./api.js";
import { acceptFiles, actions, busy, button, fillFolded, find, make, said, when } from "./dom.js";
import { say, saying } from "./language.js";
import { loadLibrary, loadWork, onChange, state } from "./state.js";

let latestChange = Promise.resolve();

export function startLibrary() {
  for (const edition of ["current", "previous"]) {
    acceptFiles(find(`#${edition}-files`), (files) =>
      change("POST", "textbooks", { edition }, form({ files })),
    );
  }
  find("#demo button").onclick = () => {
    find("#demo").hidden = true;
    change("POST", "work/demo");
  };
  onChange(draw);
  if (state.library.building) watch(() => state.library.building);
}

export const built = () => latestChange;

function change(method, path, query, body) {
  return watch((report) => {
    if (body) report("uploading");
    return startJob(method, path, body, query);
  });
}

function watch(start) {
  latestChange = busy(find("#library"), "notIndexed", async (report) => {
    try {
      await follow(await start(report), report, "indexing");
    } finally {
      await loadLibrary();
      await loadWork();
    }
  });
  return latestChange;
}

function draw() {
  const { textbooks, given, previous, removed, alike } = state.library;
  const rows = [...Object.entries(given).map(givenRow), ...textbooks.map(bookRow("current"))];
  find("#books").replaceChildren(...rows);
  saying(find("#previous summary"), "previousEditions", previous.length);
  find("#previous ul").replaceChildren(...previous.map(bookRow("previous")));
  fillFolded("#removed", "removedBooks", removed.map(removedRow));
  const named = (id) => textbooks.find((book) => book.id === id);
  find("#alike").replaceChildren(...alike.slice(0, 1).map((ids) => offer(...ids.map(named))));
  find("#demo").hidden = rows.length > 0 || state.exam !== null;
}

function givenRow([source, passages]) {
  return make("li", {}, said("", source), said("hint", "givenSize", passages));
}

const bookRow = (edition) => (book) =>
  make(
    "li",
    {},
    make("span", {}, book.name),
    said("hint", "bookSize", book.lessons, book.passages),
    actions(
      button(edition === "current" ? "makePrevious" : "makeCurrent", () => move(book, edition)),
      button("remove", async () => {
        await change("DELETE", `textbooks/${book.id}`, { edition, undoable: true });
        find("#removed").open = true;
      }),
    ),
    ...book.notes.map((note) => said("note", note)),
  );

async function move(book, edition) {
  await change("POST", `textbooks/${book.id}/move`, { edition });
  find("#previous").open = true;
}

function removedRow({ id, name, time }) {
  return make(
    "li",
    {},
    make("span", {}, name),
    when(time),
    actions(
      button("restore", () => change("POST", `removed/${id}`)),
      button("erase", () => confirm(say("reallyErase", name)) && change("DELETE", `removed/${id}`)),
    ),
  );
}

function offer(earlier, later) {
  const use = (name, book, other) =>
    saying(button(name, () => move(other, "current"), ""), "useBook", book.name);
  return make(
    "div",
    { className: "notice" },
    saying(make("p"), "alike", later.name, earlier.name),
    make(
      "div",
      { className: "toolbar" },
      use("useLater", later, earlier),
      use("useEarlier", earlier, later),
      button("useBoth", () => change("POST", `textbooks/${earlier.id}/beside/${later.id}`), ""),
    ),
  );
}
