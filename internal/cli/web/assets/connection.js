// Listens for changes, and knows whether what the page shows is current.

/** The server sends a heartbeat every two seconds. A stalled connection raises no error, so only silence tells of it. */
const LONGEST_SILENCE = 10_000;

export const connection = {
  /** @type {"connecting" | "open" | "lost"} */
  state: "connecting",
  /** Why the API server does not answer our server, or "". */
  problem: "",
  /** When the cluster was last known to be as the answers say. */
  knownAt: Date.now(),
  /** Ends the requests that are under way when the connection is lost. */
  requests: new AbortController(),
};

export const isStale = () => connection.state === "lost" || connection.problem !== "";

/** @type {EventSource | undefined} */
let stream;
let reconnectAt = 0;

export function loseConnection() {
  connection.state = "lost";
  connection.requests.abort();
  stream?.close();
  reconnectAt = 0;
}

/** @param {MessageEvent<string>} event */
function hear({ data }) {
  /** @type {Heartbeat} */
  const { problem, age } = JSON.parse(data);
  if (connection.state === "lost") connection.requests = new AbortController();
  Object.assign(connection, { state: "open", problem, knownAt: Date.now() - age });
  reconnectAt = Date.now() + LONGEST_SILENCE;
}

/**
 * Calls onChange when the answers are out of date, and onTick every second.
 * @type {(onChange: () => void, onTick: () => void) => void}
 */
export function follow(onChange, onTick) {
  const connect = () => {
    stream?.close();
    if (connection.state === "open") connection.state = "connecting";
    onTick();
    if (document.hidden) return; // Browsers allow only six connections to one server, so a hidden tab holds none.
    reconnectAt = Date.now() + LONGEST_SILENCE;
    stream = new EventSource("api/changes");
    stream.addEventListener("heartbeat", hear);
    stream.onerror = loseConnection;
    stream.onmessage = onChange;
  };
  setInterval(() => {
    if (document.hidden || Date.now() < reconnectAt) return onTick();
    loseConnection();
    connect();
  }, 1000);
  document.addEventListener("visibilitychange", connect);
  connect();
}
