// Step 1: the textbooks.
import { posting, requestJson, runJob } from "./api.js";
import { acceptFiles, announceChange, busy, find, make } from "./dom.js";
import { saying } from "./language.js";

let latestChange = Promise.resolve();

export function startLibrary() {
  acceptFiles(find("#textbook-files"), (files) =>
    change("textbooks", posting(files.map((file) => ["files", file]))),
  );
  latestChange = busy(find("#library"), "notListed", async () => {
    show(await requestJson("textbooks"));
  });
}

/** Whether there is anything to answer from, once a build in progress has ended. */
export async function hasTextbooks() {
  await latestChange;
  return find("#books").childElementCount > 0;
}

function change(path, options) {
  latestChange = busy(find("#library"), "notIndexed", async (report) => {
    report(options.body ? "uploading" : "indexing");
    show(await runJob(path, options, (job) => report("indexing", job)));
    announceChange();
  });
}

function show({ textbooks, given }) {
  find("#books").replaceChildren(...Object.entries(given).map(givenRow), ...textbooks.map(bookRow));
}

function givenRow([source, passages]) {
  const size = saying(make("span", { className: "hint" }), "givenSize", passages);
  return make("li", {}, saying(make("span"), source), size);
}

function bookRow(book) {
  const onclick = () => change(`textbooks/${book.id}`, { method: "DELETE" });
  return make(
    "li",
    {},
    make("span", {}, book.name),
    saying(make("span", { className: "hint" }), "bookSize", book.lessons, book.passages),
    saying(make("button", { className: "quiet", onclick }), "remove"),
    ...book.notes.map((note) => make("span", { className: "note" }, note)),
  );
}
