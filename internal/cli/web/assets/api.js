// Fetches answers from the server. While that does not answer, the last answer to a question stands in.

import { connection, loseConnection } from "./connection.js";

const REQUEST_TIMEOUT = 15_000, MOST_REMEMBERED = 50;

/** @typedef {{value: unknown, knownAt: number}} Reply Its knownAt is Infinity while no change has been announced. */

/** @type {Map<string, Promise<Reply>>} */
const current = new Map();
/** @type {Map<string, Reply>} */
const remembered = new Map();
let oldestUsed = Infinity;

/**
 * Answers are cached until the next change, so filtering and going back cost no request.
 * @template {keyof Answers} Question
 * @param {Question} question
 * @param {Record<string, string>} [params]
 */
export async function ask(question, params = {}) {
  const url = `api/${question}?${new URLSearchParams(params)}`, reply = current.get(url) ?? load(url);
  current.set(url, reply);
  const { value, knownAt } = await reply;
  oldestUsed = Math.min(oldestUsed, knownAt);
  return /** @type {Answers[Question]} */ (value);
}

export function expireAnswers() {
  current.clear();
  oldestUsed = Infinity;
}

/** The time of the oldest answer that has been shown since the last change. */
export const knownAt = () => Math.min(oldestUsed, connection.knownAt);

/** @type {(url: string) => Promise<Reply>} */
async function load(url) {
  const response = await request(url).catch(loseConnection);
  if (!response) return remembered.get(url) ?? Promise.reject(new Error("This was not loaded before the connection was lost."));
  remembered.delete(url); // A Map keeps the order of insertion, so the first key is the least recent.
  if (!response.ok) throw new Error(response.text.trim());
  const value = JSON.parse(response.text);
  remembered.set(url, { value, knownAt: connection.knownAt });
  if (remembered.size > MOST_REMEMBERED) remembered.delete([...remembered.keys()][0]);
  return { value, knownAt: Infinity };
}

/** @param {string} url */
async function request(url) {
  const response = await fetch(url, { signal: AbortSignal.any([connection.requests.signal, AbortSignal.timeout(REQUEST_TIMEOUT)]) });
  return { ok: response.ok, text: await response.text() };
}
