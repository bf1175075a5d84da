// Fetches answers from the server, and listens for changes.

/** @type {Map<string, Promise<unknown>>} */
const known = new Map();

/**
 * Answers are cached until the next change, so filtering and going back cost no request.
 * @template {keyof Answers} Question
 * @param {Question} question
 * @param {Record<string, string>} [params]
 */
export function ask(question, params = {}) {
  const url = `api/${question}?${new URLSearchParams(params)}`;
  if (!known.has(url)) known.set(url, load(url));
  return /** @type {Promise<Answers[Question]>} */ (known.get(url));
}

/** @type {(url: string) => Promise<unknown>} */
async function load(url) {
  const response = await fetch(url).catch(() => {
    throw new Error("release-operator ui does not answer; is it still running?");
  });
  if (!response.ok) throw new Error((await response.text()).trim());
  return response.json();
}

/**
 * A hidden tab closes its event stream: browsers allow only six connections to one server.
 * @type {(onChange: () => void, onConnection: (connected: boolean) => void) => void}
 */
export function follow(onChange, onConnection) {
  /** @type {EventSource | undefined} */
  let stream;
  const connect = () => {
    stream?.close();
    if (document.hidden) return;
    stream = new EventSource("api/changes");
    stream.onerror = () => onConnection(false);
    stream.onmessage = () => {
      known.clear();
      onConnection(true);
      onChange();
    };
  };
  document.addEventListener("visibilitychange", connect);
  connect();
}
