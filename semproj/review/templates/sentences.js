// A speaker corrects whole sentences. `review/audit/sentences.py` describes the stored answers.
const PARTS = { n: "noun", v: "verb", a: "adjective", r: "adverb" }, MOST_FOUND = 60;
const NO_QUERY = { matches: () => false, phraseIn: () => [] };
const attachTip = () => {};  // the editor shows what the report's tip would
const undone = [];
let items = [], synsets = {}, at = 0, word = -1, setsExtent = false, confirmedAt = 0;

const statusOf = (position) => answerOf(position).split("|")[0];
const isDone = (position) => ["ok", "bad"].includes(statusOf(position));
const spaced = (text) => text.replaceAll("_", " ");
const tagAt = (tags, position) => tags.find((tag) => tag.words.includes(position));
const textOf = (positions) => positions.map((position) => items[at].words[position]).join("").trim();

function tagsNow() {
  return (answerOf(at) ? answerOf(at).split("|").slice(1) : items[at].drawn).map((text) => {
    const [words, senses, lemma, isConfirmed] = text.split(" ");
    return { words: words.split(".").map(Number), senses: senses.split("+"), lemma: decodeURIComponent(lemma), isConfirmed };
  });
}

// Any change makes the sentence a draft again, so only what the speaker has confirmed counts.
function store(tags, status = "draft") {
  const texts = tags.map((tag) => [tag.words.join("."), tag.senses.join("+"), encodeURIComponent(tag.lemma), ...(tag.isConfirmed ? ["y"] : [])].join(" "));
  undone.push([at, answerOf(at)]);
  storage.setItem(storageKey(at), [status, ...texts].join("|"));
}

function edit(change) {
  const tags = tagsNow(), tag = tagAt(tags, word);
  if (tag) store((change(tag, tags), tags.filter(({ words }) => words.length)));
  show();
}

function giveSense(synset, lemma) {
  const tags = tagsNow(), own = items[at].lemmas[word] || textOf([word]);
  const tag = tagAt(tags, word) ?? tags[tags.push({ words: [word], senses: [], lemma: own }) - 1];
  // Another part of speech may have another lemma. One that is longer than the tag cannot be its own.
  const fits = lemma && tag.words.length === 1 && !lemma.includes("_");
  if (fits && tag.senses[0]?.at(-1) !== synset.at(-1)) tag.lemma = lemma;
  store((Object.assign(tag, { senses: [synset], isConfirmed: true }), tags));
  byId("find").value = "";
  pauseClicks(byId("options"));
  show();
}

function toggleWord(position) {
  edit((tag, tags) => {
    if (String(tag.words) === String(position)) return;
    const words = tag.words.includes(position) ? tag.words.filter((other) => other !== position) : [...tag.words, position];
    for (const other of tags) other.words = other.words.filter((own) => own !== position);
    tag.words = words.sort((a, b) => a - b);
    tag.lemma = (words.length === 1 && items[at].lemmas[words[0]]) || textOf(words).replaceAll(" ", "_");
    word = words.includes(word) ? word : words[0];
  });
  byId("extent").children[position].focus();
}

function finish(status) {
  if (Date.now() - confirmedAt < DOUBLE_CLICK_MS) return;  // a key that bounces must not pass the next sentence
  confirmedAt = Date.now();
  store(tagsNow(), status);
  const open = [...items.keys()].filter((position) => !isDone(position));
  moveTo(open.find((position) => position > at) ?? open[0] ?? at);
}

function undo() {
  if (!undone.length) return;
  const [position, answer] = undone.pop();
  storage.setItem(storageKey(position), answer);
  if (position === at) show(); else moveTo(position);
}

function moveTo(position) {
  at = Math.min(Math.max(position, 0), items.length - 1);
  choose(-1);
  pauseClicks(byId("question"));
  byId("items").children[at].scrollIntoView({ block: "nearest", inline: "nearest" });
  scrollTo(0, 0);
}

function choose(position) {
  [word, setsExtent, byId("find").value] = [position, false, ""];
  show();
  if (position >= 0) byId("word").scrollIntoView({ block: "nearest" });
}

// Moves to the next word that is not in the chosen tag, or with `onlyTags` to the next tag.
function step(by, onlyTags) {
  if (setsExtent) return document.activeElement[by > 0 ? "nextSibling" : "previousSibling"]?.focus?.();
  const tags = tagsNow(), own = tagAt(tags, word), positions = [...items[at].words.keys()];
  const isStop = (position) => (onlyTags ? tagAt(tags, position) : /[\p{L}\p{N}]/u.test(items[at].words[position]));
  const ahead = (by > 0 ? positions : positions.reverse()).filter((position) => (position - word) * by > 0 || word < 0);
  choose(ahead.find((position) => isStop(position) && !own?.words.includes(position)) ?? (onlyTags ? -1 : word));
}

function senseLines(synset) {
  const [english, gloss, synonyms] = synsets[synset];
  return [make("b", "", spaced(english)), ` (${PARTS[synset.at(-1)]}): ${gloss}`, inTarget(make("small", "", spaced(synonyms)))];
}

function options(tag) {
  const wanted = byId("find").value.trim().toLowerCase().replace(/\s+/g, "_");
  if (wanted) {
    const isFound = (synset) => synset === wanted || `, ${synsets[synset][0].toLowerCase()},`.includes(`, ${wanted},`);
    return Object.keys(synsets).filter(isFound).slice(0, MOST_FOUND).map((synset) => [synset]);
  }
  const own = tag?.senses ?? [], offered = (tag?.words ?? [word]).flatMap((position) => items[at].offers[position]);
  const distinct = offered.filter(([synset], n) => !own.includes(synset) && offered.findIndex(([other]) => other === synset) === n);
  return distinct.slice(0, 20);
}

function showPair(tags) {
  const item = items[at], runs = tags.flatMap((tag) => tag.words.filter((position) => !tag.words.includes(position - 1)).map((start) => {
    let end = start;
    while (tag.words.includes(end)) end++;
    return { start, end, source: null, lemma: "", kind: tag.isConfirmed ? "attested" : "projected", synsets: [], old: [], topics: [] };
  }));
  const pair = new SentencePair({ ...item, tags: runs, leftOut: {}, flags: [], englishTerms: [] }, NO_QUERY, "");
  byId("pair").replaceChildren(pair.node);
  for (const name of ["measureWords", "cut", "measureLinks", "draw"]) pair[name]();
  pair.byWord.forEach(({ node }, position) => { node.onclick = () => choose(position); });
  for (const position of tagAt(tags, word)?.words ?? [word]) pair.byWord[position]?.node.classList.add("chosen");
}

function showEditor(tag) {
  byId("word").replaceChildren(inTarget(make("bdi", "", textOf(tag?.words ?? [word]))), make("small", "faint", " ", ...(tag ? tag.senses.flatMap((s) => senseLines(s).slice(0, 2)) : ["has no tag"])));
  byId("of-tag").hidden = !tag;
  if (document.activeElement !== byId("lemma")) byId("lemma").value = spaced(tag?.lemma ?? "");
  byId("words").setAttribute("aria-pressed", setsExtent);
  byId("extent").replaceChildren(...(tag && setsExtent ? items[at].words : []).map((text, position) => {
    const button = Object.assign(make("button", "", text.trim()), { onclick: () => toggleWord(position) });
    button.setAttribute("aria-pressed", tag.words.includes(position));
    return button;
  }));
  byId("options").replaceChildren(...options(tag).map(([synset, lemma], n) => Object.assign(
    make("button", "", make("kbd", "", n < 9 ? `${n + 1}` : "·"), ...senseLines(synset)), { value: synset, onclick: () => giveSense(synset, lemma) })));
}

function show() {
  const tags = tagsNow().sort((a, b) => a.words[0] - b.words[0]), done = [...items.keys()].filter(isDone).length;
  showPair(tags);
  byId("editor").hidden = word < 0;
  if (word >= 0) showEditor(tagAt(tags, word));
  byId("summary").replaceChildren(...tags.map((tag) => Object.assign(make("p", "", inTarget(make("bdi", `tag ${tag.isConfirmed ? "attested" : "projected"}`, spaced(tag.lemma))), " ",
    ...tag.senses.flatMap((synset) => senseLines(synset).slice(0, 2))), { onclick: () => choose(tag.words[0]) })));
  Object.assign(byId("progress"), { max: items.length, value: done });
  const state = { ok: " · confirmed", bad: " · marked as bad", draft: " · changed, not yet confirmed" }[statusOf(at)] ?? "";
  byId("status").textContent = `Sentence ${at + 1} of ${items.length}${state} · ${done} done${done < items.length ? "" : " · All done: save your work."}`;
  byId("undo").disabled = !undone.length;
  [...byId("items").children].forEach((button, position) => {
    Object.assign(button, { className: isDone(position) ? "answered" : "", tabIndex: -1 }).setAttribute("aria-pressed", position === at);
  });
}

// A file fills in only what this browser lacks, so it never replaces newer work.
async function load({ target }) {
  const rows = new Map((await target.files[0].text()).split(/\r?\n/).map((line) => line.replaceAll('"', "").split(/[,;]/)));
  if (!items.some(({ item }) => rows.has(item))) alert("That file was not saved from this page.");
  items.forEach(({ item }, position) => answerOf(position) || storage.setItem(storageKey(position), rows.get(item) ?? ""));
  show();
}

const actions = {
  ok: ["ENTER", () => finish("ok")],
  bad: ["B", () => finish("bad")],
  back: ["P", () => moveTo(at - 1)],
  next: ["N", () => moveTo(at + 1)],
  undo: ["Z", undo],
  save: ["S", save],
  confirm: ["C", () => { if (!isDone(at)) edit((tag) => { tag.isConfirmed = true; }); setsExtent = false; step(1, true); }],
  remove: ["X", () => edit((tag) => { tag.words = []; })],
  words: ["W", () => { setsExtent = !setsExtent && Boolean(tagAt(tagsNow(), word)); show(); byId("extent").children[word]?.focus(); }],
};
const moves = {
  ARROWRIGHT: () => step(direction === "rtl" ? -1 : 1),
  ARROWLEFT: () => step(direction === "rtl" ? 1 : -1),
  L: () => byId("lemma").select(),
  F: () => byId("find").focus(),
};

function onKey(event) {
  const pressed = keyName(event), { target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (target.matches("input")) {
    if (target.type === "search" && ["Enter", "Escape"].includes(event.key)) event.preventDefault(), target.blur();
    return;
  }
  if (pressed === "ENTER" && target.matches("button:focus-visible") && !event.repeat) return;
  const option = word >= 0 && /^[1-9]$/.test(pressed) && byId("options").children[pressed - 1];
  const action = option?.onclick ?? moves[pressed] ?? Object.values(actions).find(([key]) => key === pressed)?.[1];
  if (action) event.preventDefault();
  if (!event.repeat || pressed?.startsWith("ARROW")) action?.();
}

unpack(byId("data")).then((data) => {
  ({ items, synsets } = data);
  for (const [id, [, action]] of Object.entries(actions)) byId(id).onclick = ({ detail }) => (detail && byId(id).blur(), action());
  byId("items").append(...items.map((_, position) => Object.assign(make("button", "", `${position + 1}`), { onclick: ({ target }) => (target.blur(), moveTo(position)) })));
  byId("lemma").oninput = ({ target }) => target.value.trim() && edit((tag) => { tag.lemma = target.value.toWellFormed().trim().replace(/\s+/g, "_"); });
  byId("find").oninput = () => showEditor(tagAt(tagsNow(), word));
  byId("load").onchange = load;
  document.onkeydown = onKey;
  onstorage = show;
  let width = innerWidth;  // a phone's keyboard changes only the height
  onresize = () => width !== (width = innerWidth) && show();
  onbeforeunload = (event) => (storage.isTemporary && undone.length ? event.preventDefault() : undefined);
  moveTo(Math.max([...items.keys()].findIndex((position) => !isDone(position)), 0));
});
