// Calls to the JSON API. A Failure's words are a key of WORDS, or the server's in both languages.
const POLL_MS = 250;
const RETRY_MS = 1000;

export class Failure extends Error {
  constructor(words, status = 0) {
    super(words.en ?? words);
    Object.assign(this, { words, status });
  }
}

/** `body` is a form, or anything else as JSON. */
export async function request(method, path, body, query = {}) {
  const isJson = body !== undefined && !(body instanceof FormData);
  const address = `/api/${path}?${new URLSearchParams({ language: "both", ...query })}`;
  const response = await fetch(address, {
    method,
    body: isJson ? JSON.stringify(body) : body,
    headers: isJson ? { "Content-Type": "application/json" } : {},
  }).catch(() => {
    throw new Failure("unreachable");
  });
  if (response.ok) return response;
  const reply = await response.json().catch(() => ({ error: "unreachable" }));
  throw new Failure(reply.error, response.status);
}

export const ask = async (...parts) => (await request(...parts)).json();

export const startJob = async (method, path, body, query) =>
  (await ask(method, path, body, { wait: false, ...query })).job;

/** Follow a job to its end, or while it is wanted, through any failed requests. */
export async function follow(id, report, step, isWanted = () => true) {
  while (isWanted()) {
    const job = await ask("GET", `jobs/${id}`).catch((failure) => {
      if (failure.status === 404) throw new Failure("restarted");
      if (failure.status === 403) throw failure;
    });
    if (job?.state === "done") return job;
    if (job?.state === "failed") throw new Failure(job.error);
    report(job ? step : "reconnecting", job);
    await new Promise((resolve) => setTimeout(resolve, job ? POLL_MS : RETRY_MS));
  }
}

export function form(fields) {
  const body = new FormData();
  for (const [name, values] of Object.entries(fields)) {
    for (const value of [values].flat()) if (value) body.append(name, value);
  }
  return body;
}
