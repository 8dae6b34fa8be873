// Each answer is stored by itself and read when it is needed, so two tabs never overwrite each other.
const storage = storageOr("localStorage");
const storageKey = (position) => `semproj-${items[position].item}`;
const answerOf = (position) => storage.getItem(storageKey(position)) ?? "";
const positions = items.map((_, position) => position);
const unanswered = () => positions.filter((position) => !answerOf(position));
let at = unanswered()[0] ?? 0, marksSeveral = false, clickedAnswer = false;

function choices() {
  const { glosses } = items[at];
  return [
    ...glosses.map((gloss, i) => ({ key: String(i + 1), value: String(i + 1), label: gloss })),
    ...(glosses.length === 2 ? [{ key: "B", value: "both", label: "Both fit" }] : []),
    { key: "N", value: "neither", label: glosses.length === 2 ? "Neither fits" : "None fits" },
  ];
}

function answer(value, withShift) {
  const isAdded = (withShift || marksSeveral) && /\d/.test(value);
  if (isAdded) {
    const marked = new Set(answerOf(at).match(/\d/g));
    if (!marked.delete(value)) marked.add(value);
    value = [...marked].sort().join(" ");
  }
  storage.setItem(storageKey(at), value);
  if (isAdded) show();
  else if (at < items.length - 1) moveTo(at + 1);
  else moveToUnanswered();
}

function moveTo(position) {
  at = Math.min(Math.max(position, 0), items.length - 1);
  marksSeveral = false;
  show();
}

function moveToUnanswered() {
  const open = unanswered();
  moveTo(open.find((position) => position > at) ?? open[0] ?? at);
}

function show() {
  const { before, word, after, language, direction } = items[at];
  const open = unanswered(), done = items.length - open.length;
  const skipped = open.filter((position) => position < at).length;
  Object.assign(byId("progress"), { max: items.length, value: done });
  byId("status").textContent = `Item ${at + 1} of ${items.length} · ${done} answered`
    + (skipped ? ` · ${skipped} skipped` : "") + (open.length ? "" : " · All done: save your answers.");
  Object.assign(byId("sentence"), { lang: language, dir: direction }).replaceChildren(before, make("mark", "", word), after);
  byId("options").replaceChildren(...choices().map(({ key, value, label }) => {
    const button = make("button", "", make("kbd", "", key), label);
    button.setAttribute("aria-pressed", answerOf(at).split(" ").includes(value));
    button.onclick = (event) => answer(value, event.shiftKey);
    return button;
  }));
  byId("several").setAttribute("aria-pressed", marksSeveral);
  byId("unanswered").disabled = !open.length;
  [...byId("items").children].forEach((button, position) => {
    button.className = answerOf(position) && "answered";
    button.title = answerOf(position) ? "Answered" : "Not answered";
    button.setAttribute("aria-pressed", position === at);
  });
}

function save() {
  const rows = items.map(({ item }, position) => `${item},${answerOf(position)}\n`);
  const href = URL.createObjectURL(new Blob(["item,answer\n", ...rows], { type: "text/csv" }));
  Object.assign(make("a"), { href, download: fileName }).click();
}

function restart() {
  if (!confirm("Delete all your answers in this browser, and start again?")) return;
  for (const position of positions) storage.removeItem(storageKey(position));
  moveTo(0);
}

// Returns the key as a Latin letter, a digit or a name. On other layouts, its position is used.
function keyName({ key, code }) {
  if (/^([a-z\d]|Arrow.*)$/i.test(key)) return key.toUpperCase();
  return /^(?:Digit|Key)(.)$/.exec(code)?.[1];
}

const actions = {
  back: ["ARROWLEFT", () => moveTo(at - 1)],
  next: ["ARROWRIGHT", () => moveTo(at + 1)],
  several: ["M", () => { marksSeveral = !marksSeveral; show(); }],
  unanswered: ["U", moveToUnanswered],
  save: ["S", save],
  restart: [null, restart],
};
for (const [id, [, action]] of Object.entries(actions)) byId(id).onclick = action;
document.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const pressed = keyName(event), choice = choices().find(({ key }) => key === pressed);
  const action = Object.values(actions).find(([key]) => key === pressed)?.[1];
  if (choice || action) event.preventDefault();  // Firefox would open its search on AZERTY's 4
  // On AZERTY, Shift is how a digit is typed, so there it does not mean "add this one".
  if (choice) answer(choice.value, event.shiftKey && event.key !== pressed);
  else action?.();
};
// The second click of a double click on an answer would land on whatever the next item shows there.
addEventListener("click", (event) => {
  if (event.detail < 2) clickedAnswer = Boolean(event.target.closest("#options"));
  else if (clickedAnswer) event.stopPropagation();
}, { capture: true });
onstorage = show;
byId("unsaved").hidden = !storage.isTemporary;
byId("items").append(...positions.map((position) =>
  Object.assign(make("button", "", `${position + 1}`), { onclick: () => moveTo(position) })));
show();
