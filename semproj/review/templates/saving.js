// What both audit pages do with answers: keep them, guard them against slips, and save them.
// Each answer is stored by itself and read when it is needed, so two tabs never overwrite each other.
const storage = storageOr("localStorage");
const storageKey = (position) => `semproj-${items[position].item}`;
const answerOf = (position) => storage.getItem(storageKey(position)) ?? "";
const DOUBLE_CLICK_MS = 500;

// Ignores clicks inside the node until they have stopped for a moment.
function pauseClicks(node) {
  node.setAttribute("aria-disabled", true);
  clearTimeout(node.pause);
  node.pause = setTimeout(() => node.removeAttribute("aria-disabled"), DOUBLE_CLICK_MS);
}

function save() {
  const rows = items.map(({ item }, position) => `${item},${answerOf(position)}\n`);
  const href = URL.createObjectURL(new Blob(["item,answer\n", ...rows], { type: "text/csv" }));
  Object.assign(make("a"), { href, download: fileName }).click();
}

// Returns the key as a Latin letter, a digit or a name. On other layouts, its position is used.
function keyName({ key, code }) {
  if (/^([a-z\d]|Arrow.*|Enter|Page.*)$/i.test(key)) return key.toUpperCase();
  return /^(?:Digit|Key)(.)$/.exec(code)?.[1];
}

// The second click of a double click would land on whatever the next item shows there.
// Not every touch screen counts taps in `detail`, so the time since the last one is used too.
byId("question").addEventListener("click", (event) => {
  const paused = event.target.closest("[aria-disabled]");
  if (paused) pauseClicks(paused);
  if (paused || event.detail > 1) event.stopPropagation();
}, { capture: true });
history.scrollRestoration = "manual";
byId("unsaved").hidden = !storage.isTemporary;
