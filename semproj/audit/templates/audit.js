const byId = (id) => document.getElementById(id);
const storageKey = `semproj-${items[0].item}`;
const answers = JSON.parse(localStorage.getItem(storageKey) ?? "{}");
let at = Math.max(items.findIndex(({ item }) => !answers[item]), 0);

function make(name, ...children) {
  const node = document.createElement(name);
  node.append(...children);
  return node;
}

function choices() {
  const { glosses } = items[at];
  return [
    ...glosses.map((gloss, i) => ({ key: String(i + 1), value: String(i + 1), label: gloss })),
    ...(glosses.length === 2 ? [{ key: "B", value: "both", label: "Both fit" }] : []),
    { key: "N", value: "neither", label: glosses.length === 2 ? "Neither fits" : "None fits" },
  ];
}

function answer(value, adding) {
  const { item } = items[at];
  if (adding && /\d/.test(value)) {
    const marked = new Set(answers[item]?.match(/\d/g));
    if (!marked.delete(value)) marked.add(value);
    value = [...marked].sort().join(" ");
  }
  answers[item] = value;
  localStorage.setItem(storageKey, JSON.stringify(answers));
  move(adding ? 0 : 1);
}

function move(steps) {
  at = Math.min(Math.max(at + steps, 0), items.length - 1);
  const { item, before, word, after, language, direction } = items[at];
  const done = Object.values(answers).filter(Boolean).length;
  Object.assign(byId("progress"), { max: items.length, value: done });
  byId("status").textContent = `Item ${at + 1} of ${items.length} · ${done} answered`
    + (done === items.length ? " · All done: save your answers." : "");
  Object.assign(byId("sentence"), { lang: language, dir: direction }).replaceChildren(before, make("mark", word), after);
  byId("options").replaceChildren(...choices().map(({ key, value, label }) => {
    const button = make("button", make("kbd", key), label);
    button.setAttribute("aria-pressed", (answers[item] ?? "").split(" ").includes(value));
    button.onclick = (event) => answer(value, event.shiftKey);
    return button;
  }));
}

function save() {
  const rows = items.map(({ item }) => `${item},${answers[item] ?? ""}\n`);
  const href = URL.createObjectURL(new Blob(["item,answer\n", ...rows], { type: "text/csv" }));
  Object.assign(make("a"), { href, download: fileName }).click();
}

byId("back").onclick = () => move(-1);
byId("next").onclick = () => move(1);
byId("save").onclick = save;
document.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const pressed = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1] ?? event.key.toUpperCase();
  const choice = choices().find(({ key }) => key === pressed);
  if (choice) answer(choice.value, event.shiftKey);
  else ({ ARROWLEFT: () => move(-1), ARROWRIGHT: () => move(1), S: save })[pressed]?.();
};
move(0);
