const positions = items.map((_, position) => position);
const unanswered = () => positions.filter((position) => !answerOf(position));
let at = 0, marksSeveral = false;

function choices() {
  const { glosses, lemma } = items[at];
  return [
    ...glosses.map((gloss, i) => ({ key: String(i + 1), value: String(i + 1), label: gloss })),
    ...(glosses.length === 2 ? [{ key: "B", value: "both", label: "Both fit" }] : []),
    { key: "N", value: "neither", label: glosses.length === 2 ? "Neither fits" : "None fits" },
    ...(lemma ? [{ key: "P", value: "part", label: "Only part of the word is marked" }, { key: "L", value: "lemma", label: "The dictionary form is wrong" }] : []),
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
  if (isAdded) showAnswers();
  else if (at < items.length - 1) moveTo(at + 1);
  else moveToUnanswered();
}

function clearAnswer() {
  storage.removeItem(storageKey(at));
  showAnswers();
}

function moveTo(position) {
  at = Math.min(Math.max(position, 0), items.length - 1);
  marksSeveral = false;
  showItem();
  showAnswers();
  pauseClicks(byId("question"));
  byId("items").children[at].scrollIntoView({ block: "nearest", inline: "nearest" });
  scrollTo(0, 0);
  document.querySelector("mark").scrollIntoView({ block: "nearest" });
}

function moveToUnanswered() {
  const open = unanswered();
  moveTo(open.find((position) => position > at) ?? open[0] ?? at);
}

function showItem() {
  const { before, word, after, language, direction, lemma } = items[at];
  byId("lemma").hidden = !lemma;
  Object.assign(byId("lemma").lastChild, { lang: language, dir: direction, textContent: lemma });
  Object.assign(byId("sentence"), { lang: language, dir: direction }).replaceChildren(before, make("mark", "", word), after);
  byId("options").replaceChildren(...choices().map(({ key, value, label }) => {
    const button = Object.assign(make("button", "", make("kbd", "", key), label), { value });
    button.onclick = (event) => {
      pauseClicks(button);  // a second tap would remove the mark that the first one made
      answer(value, event.shiftKey);
    };
    return button;
  }));
}

function showAnswers() {
  const open = unanswered(), done = items.length - open.length;
  const skipped = open.filter((position) => position < at).length;
  Object.assign(byId("progress"), { max: items.length, value: done });
  byId("status").textContent = `Item ${at + 1} of ${items.length} · ${done} answered`
    + (skipped ? ` · ${skipped} skipped` : "") + (open.length ? "" : " · All done: save your answers.");
  for (const button of byId("options").children) button.setAttribute("aria-pressed", answerOf(at).split(" ").includes(button.value));
  byId("clear").disabled = !answerOf(at);
  byId("several").setAttribute("aria-pressed", marksSeveral);
  byId("unanswered").disabled = !open.length;
  [...byId("items").children].forEach((button, position) => {
    button.className = answerOf(position) && "answered";
    button.title = answerOf(position) ? "Answered" : "Not answered";
    button.setAttribute("aria-pressed", position === at);
    button.tabIndex = position === at ? 0 : -1;
  });
}

function restart() {
  const isConfirmed = confirm("Delete all your answers in this browser, and start again?");
  pauseClicks(byId("question"));  // the dialog's buttons lay over the answers
  if (!isConfirmed) return;
  for (const position of positions) storage.removeItem(storageKey(position));
  moveTo(0);
}

const actions = {
  back: ["ARROWLEFT", () => moveTo(at - 1)],
  next: ["ARROWRIGHT", () => moveTo(at + 1)],
  several: ["M", () => { marksSeveral = !marksSeveral; showAnswers(); }],
  clear: ["C", clearAnswer],
  unanswered: ["U", moveToUnanswered],
  save: ["S", save],
  restart: [null, restart],
};
for (const [id, [, action]] of Object.entries(actions)) byId(id).onclick = action;
document.onkeydown = (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault();  // it would click again and again
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const pressed = keyName(event), choice = choices().find(({ key }) => key === pressed);
  const action = Object.values(actions).find(([key]) => key === pressed)?.[1];
  if (choice || action) event.preventDefault();  // Firefox would open its search on AZERTY's 4
  // On AZERTY, Shift is how a digit is typed, so there it does not mean "add this one".
  if (choice) answer(choice.value, event.shiftKey && event.key !== pressed);
  else action?.();
};
onstorage = showAnswers;
byId("items").append(...positions.map((position) =>
  Object.assign(make("button", "", `${position + 1}`), { onclick: () => moveTo(position) })));
moveTo(unanswered()[0] ?? 0);
