// Calls to the JSON API. A failure's message is a key of WORDS, or the server's own words.
const POLL_MS = 250;

export async function request(path, options) {
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw new Error("unreachable");
  });
  if (response.ok) return response;
  const reply = await response.json().catch(() => ({ error: response.statusText }));
  throw new Error(reply.error);
}

export const requestJson = async (path, options) => (await request(path, options)).json();

/** Start a job and follow it to its end. */
export async function runJob(path, options, onProgress) {
  let job = await requestJson(`${path}?wait=false`, options);
  while (job.state === "running") {
    onProgress(job);
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    job = await requestJson(`jobs/${job.job}`);
  }
  if (job.state === "failed") throw new Error(job.error);
  return job;
}

export function posting(fields) {
  const body = new FormData();
  for (const [name, value] of fields) if (value) body.append(name, value);
  return { method: "POST", body };
}
