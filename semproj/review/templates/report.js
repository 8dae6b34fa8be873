// The page's state is in its address, so that Back, reload and a copied link all keep it.
const PAGE = 20, FIRST_SENSES = 6, TYPING_PAUSE = 1500;
const places = storageOr("sessionStorage");
const filterBoxes = [...document.querySelectorAll("[name=filter]")];
let currentSearch = { hits: [], shown: 0 }, isRestoring = false, lastTyped = 0, laidOutFor = 0;

const state = () => new URLSearchParams(location.hash.slice(1));
const placeKey = () => `semproj-place ${location.pathname} ${history.state?.entry}`;

function go(changes, { replace = false } = {}) {
  const next = state();
  for (const [name, value] of Object.entries(changes)) {
    if (value) next.set(name, value);
    else next.delete(name);
  }
  history[replace ? "replaceState" : "pushState"](null, "", `#${next}`);
  show();
}

function rememberPlace() {
  if (!isRestoring) places.setItem(placeKey(), JSON.stringify([currentSearch.shown, scrollY]));
}

async function showMore(search, count = PAGE) {
  const numbers = search.hits.slice(search.shown, (search.shown += count));
  const sentences = await Promise.all(numbers.map(sentenceAt));
  if (search !== currentSearch) return;
  const pairs = sentences.map((sentence) => new SentencePair(sentence, search.query, search.topic));
  byId("results").append(...pairs.map(({ node }) => node));
  for (const step of ["measureWords", "cut", "measureLinks", "draw"]) pairs.forEach((pair) => pair[step]());
  laidOutFor = byId("results").clientWidth;
  byId("more").hidden = search.shown >= search.hits.length;
  byId("status").textContent = `${search.hits.length.toLocaleString("en")} sentence${search.hits.length === 1 ? "" : "s"}`;
  rememberPlace();
}

async function exampleOf({ lemma, synset, numbers }) {
  const { words, tags } = await sentenceAt(numbers[0]);
  const { start, end } = tags.find((tag) => tag.lemma === lemma && tag.synsets.includes(synset));
  const part = (from, to) => words.slice(Math.max(from, 0), to).join("");
  return inTarget(make("div", "faint", part(start - 7, start), make("b", "", part(start, end)), part(end, end + 7)));
}

async function senseRow(sense) {
  const { lemma, synset, numbers } = sense, button = make("button", "", synset);
  button.onclick = () => go({ q: synset });
  const word = inTarget(make("b", "", lemma.replaceAll("_", " "))), example = numbers.length ? await exampleOf(sense) : "";
  return make("tr", "", make("td", "", `${numbers.length.toLocaleString("en")} ×`),
    make("td", "", word, " ", button, " ", index.glosses[synset], example));
}

async function showSenses(search, most = FIRST_SENSES) {
  const senses = search.query.senses(search.hits);
  const rows = await Promise.all(senses.slice(0, most).map(senseRow));
  if (search !== currentSearch) return;
  if (senses.length > most) {
    const button = make("button", "", `All ${senses.length} senses`);
    button.onclick = () => showSenses(search, senses.length);
    rows.push(make("tr", "", make("td"), make("td", "", button)));
  }
  byId("senses").replaceChildren(...rows);
  byId("senses").hidden = !rows.length;
}

async function showSentences(search, count) {
  const now = state(), text = now.get("q") ?? "", only = now.get("only")?.split(",") ?? [];
  Object.assign(search, { query: new Query(text), topic: now.get("topic") });
  if (byId("query").value !== text) byId("query").value = text;
  for (const box of filterBoxes) box.checked = only.includes(box.value);
  byId("topic").hidden = !search.topic;
  byId("topic").textContent = `${lookUp(index.topics, search.topic)?.[0] ?? search.topic} ✕`;
  byId("status").textContent = "Searching…";
  byId("more").hidden = true;
  byId("results").replaceChildren();
  const limits = [...only, search.topic].filter(Boolean).map((topic) => postings(lookUp(index.topics, topic)?.[1]));
  search.hits = limits.reduce(intersection, await search.query.sentences());
  await showSenses(search);
  await showMore(search, Math.max(count, PAGE));
}

async function show() {
  if (!history.state) history.replaceState({ entry: Math.random() }, "");
  const search = (currentSearch = { hits: [], shown: 0 }), view = state().get("view") === "overview" ? "overview" : "sentences";
  const [count, top] = JSON.parse(places.getItem(placeKey())) ?? [PAGE, 0];
  isRestoring = true;
  hideTip();
  for (const name of ["sentences", "overview"]) {
    byId(name).hidden = name !== view;
    byId(`show-${name}`).setAttribute("aria-pressed", name === view);
  }
  if (view === "sentences") await showSentences(search, count);
  if (search !== currentSearch) return;
  scrollTo(0, top);
  isRestoring = false;
}

function typed() {
  const text = byId("query").value, isOneKey = Math.abs(text.length - (state().get("q") ?? "").length) <= 1;
  go({ q: text }, { replace: isOneKey && Date.now() - lastTyped < TYPING_PAUSE });  // so that Back undoes a whole word
  lastTyped = Date.now();
}

history.scrollRestoration = "manual";
loadIndex().then(() => {
  byId("query").oninput = typed;
  byId("filters").onchange = () => go({ only: filterBoxes.filter((box) => box.checked).map((box) => box.value).join(",") });
  byId("topic").onclick = () => go({ topic: "" });
  byId("more").onclick = () => showMore(currentSearch);
  byId("show-sentences").onclick = () => go({ view: "" });
  byId("show-overview").onclick = () => go({ view: "overview" });
  onpopstate = show;
  onscroll = rememberPlace;
  onresize = () => !byId("sentences").hidden && byId("results").clientWidth !== laidOutFor && show();
  if (byId("query").value && !state().has("q")) typed();  // it was typed while the index loaded
  else show();
});
