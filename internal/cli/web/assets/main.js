// Draws the view that the URL names, and draws it again when the cluster changes.

import { ask, follow } from "./api.js";
import { byId, html, update } from "./dom.js";
import { listenForInput } from "./input.js";
import { badge, notice } from "./parts.js";
import { currentRoute } from "./route.js";
import { fleetView } from "./views/fleet.js";
import { matrixView } from "./views/matrix.js";
import { releaseView } from "./views/release.js";
import { rolloutView } from "./views/rollout.js";
import { rolloutsView } from "./views/rollouts.js";
import { searchView } from "./views/search.js";
import { whyView } from "./views/why.js";

const views = new Map([
  ["matrix", matrixView], ["release", releaseView], ["rollouts", rolloutsView], ["rollout", rolloutView],
  ["search", searchView], ["why", whyView],
]);

let drawing = false, stale = false, navigated = false;

/** Draws run one at a time, so that a slow answer cannot overwrite a newer one. */
async function draw() {
  stale = true;
  if (drawing) return;
  drawing = true;
  try {
    while (stale) {
      stale = false;
      await Promise.all([drawView(), drawFrame()]);
    }
  } finally {
    drawing = false;
  }
}

async function drawView() {
  const address = location.hash, { view, params } = currentRoute();
  const { title, content } = await (views.get(view) ?? fleetView)(params).catch(failure);
  if (address !== location.hash) return;
  const main = byId("view");
  if (navigated) main.replaceChildren();
  update(main, content);
  document.title = `${title} · release-operator`;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#/${view}` ? "page" : null;
  }
  if (navigated) {
    navigated = false;
    main.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
}

/** @param {Error} error */
const failure = (error) => ({
  title: "Nothing to show",
  content: [html("h1", {}, "Nothing to show"), notice("unknown", error.message), html("p", {}, html("a", { href: "#/" }, "Back to the fleet"))],
});

async function drawFrame() {
  const index = await ask("index").catch(() => undefined); // The view says what went wrong.
  if (!index) return;
  update(byId("site"), index.site);
  update(byId("names"), [...index.entries, ...index.releases].map((value) => html("option", { value })));
  update(byId("doubts"), index.doubts.length > 0 && notice("unknown",
    html("strong", {}, "This may be incomplete: not everything can be read with your kubeconfig."),
    index.doubts.map((doubt) => html("div", {}, doubt))));
}

addEventListener("hashchange", () => {
  navigated = true;
  draw();
});
listenForInput(draw);
follow(draw, (connected) => update(byId("live"), connected ? badge("good", "Live") : badge("bad", "Disconnected")));
draw();
