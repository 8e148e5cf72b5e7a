// Requests to the server.

const LARGEST_REQUEST = 10_000_000;

export class Refusal extends Error {
  constructor(problem, status) {
    super(problem.error);
    this.status = status;
  }
}

export async function send(method, path, body, signal) {
  const raw = body instanceof Blob;
  const content = raw || body === undefined ? body : new Blob([JSON.stringify(body)]);
  // A browser reports a request that is refused while it is being sent only as a broken connection.
  if (content?.size > LARGEST_REQUEST) {
    throw new Refusal({ error: "This is over the limit of 10 MB. Split the text, or use the command line." }, 413);
  }
  const headers = { "Content-Type": raw ? "application/octet-stream" : "application/json" };
  const response = await fetch(`/page/${path}`, { method, body: content, headers, signal }).catch(unreachable);
  if (!response.ok) throw new Refusal(await response.json(), response.status);
  return response;
}

function unreachable(error) {
  throw error.name === "AbortError" ? error : new Error("The server does not answer. Start “kalamos serve” again.");
}

/** The result of a request. If it comes as a stream, `onEvent` gets each event before the result. */
export async function ask(path, body, { method = "POST", signal, onEvent } = {}) {
  const response = await send(method, path, body, signal);
  if (!response.headers.get("Content-Type").includes("ndjson")) return response.json();
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk; !(chunk = await reader.read().catch(unreachable)).done; ) {
    const lines = chunk.value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop();
    for (const event of lines.map((line) => JSON.parse(line))) {
      if (event.problem) throw new Refusal(event.problem);
      if ("result" in event) return event.result;
      onEvent?.(event);
    }
  }
  return unreachable({});
}
