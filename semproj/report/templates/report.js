"use strict";
// Corpus text reaches the page only as text nodes, never as markup.
const PAGE = 20, FIRST_SENSES = 6, LINK_HEIGHT = 34;
const byId = (id) => document.getElementById(id);
const { language, direction } = byId("sentences").dataset;
const chunkNodes = document.querySelectorAll("script.chunk");
const chunks = new Map();
let index, hits = [], shown = 0, turn = 0;

function make(name, className, ...children) {
  const node = document.createElement(name);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function inTarget(node) {
  return Object.assign(node, { lang: language, dir: direction });
}

function unpack(node) {
  const text = atob(node.textContent), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

async function sentenceAt(number) {
  const chunk = Math.floor(number / index.chunk);
  if (!chunks.has(chunk)) chunks.set(chunk, unpack(chunkNodes[chunk]));
  const [id, english, words, links, tags, leftOut, flags] = (await chunks.get(chunk))[number % index.chunk];
  const asTag = ([start, end, source, lemma, kind, confidence, synsets, old, rule]) =>
    ({ start, end, source, lemma, kind, confidence, synsets, old, rule });
  return { id, english, words, links, tags: tags.map(asTag), leftOut, flags };
}

function keyOf(text) {
  const offset = /^(?:wn:)?(\d{8})-?([nvasr])$/i.exec(text.trim());
  if (offset) return `${offset[1]}-${offset[2].toLowerCase().replace("s", "a")}`;
  const folded = (letter) => index.folding[letter.codePointAt(0)] ?? letter;
  return [...text.trim().normalize("NFC").toLowerCase()].map(folded).join("");
}

function lookUp(table, key) {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}

function postings(gaps = "") {
  let number = 0;
  return gaps ? gaps.split(" ").map((gap) => (number += Number(gap))) : [];
}

function senseLine(label, synset) {
  return make("div", "", make("span", "faint", `${label}${synset} `), index.glosses[synset]);
}

function describe(tag) {
  const facts = tag.kind === "name" ? `name of a ${tag.rule}`
    : [tag.kind, tag.rule, `confidence ${tag.confidence.toFixed(2)}`].filter(Boolean).join(" · ");
  return [
    make("div", "", inTarget(make("b", "", tag.lemma.replaceAll("_", " "))), make("span", "faint", ` ${facts}`)),
    ...tag.synsets.map((synset) => senseLine("", synset)),
    ...tag.old.map((synset) => senseLine("was ", synset)),
  ];
}

function explain(node, content, paths = []) {
  const tip = byId("tip");
  const toggle = (on) => () => {
    tip.hidden = !on;
    paths.forEach((path) => path.classList.toggle("lit", on));
    if (!on) return;
    tip.replaceChildren(...content());
    const box = node.getBoundingClientRect();
    const left = Math.min(box.left, document.documentElement.clientWidth - tip.offsetWidth - 8);
    Object.assign(tip.style, { left: `${Math.max(8, left) + scrollX}px`, top: `${box.bottom + scrollY + 6}px` });
  };
  node.tabIndex = 0;
  node.setAttribute("aria-describedby", "tip");
  node.onmouseenter = node.onfocus = toggle(true);
  node.onmouseleave = node.onblur = toggle(false);
}

// Returns the card, and a function that measures it once it is laid out.
function card(sentence, key) {
  const svgNode = (name) => document.createElementNS("http://www.w3.org/2000/svg", name);
  const svg = svgNode("svg"), lines = [];
  const connect = (from, to, kind) => {
    const path = svg.appendChild(svgNode("path"));
    path.setAttribute("class", kind);
    lines.push({ path, from, to });
    return path;
  };
  const marked = (node, ...terms) => {
    node.classList.toggle("match", Boolean(key) && terms.some((term) => keyOf(term) === key));
    return node;
  };
  const sources = sentence.english.map((text) => marked(make("span", "", text), text));
  const targets = sentence.words.map((text) => marked(make("span", "", text), text));
  const gap = /^(zh|ja|th|yue)\b/.test(language) ? "" : " ";
  const tagNodes = sentence.tags.map((tag) => {
    const text = sentence.words.slice(tag.start, tag.end).join(gap).replace(/(['’]) /g, "$1");
    const node = marked(make("span", `tag ${tag.kind}`, text), text, tag.lemma, ...tag.synsets, ...tag.old);
    targets.fill(node, tag.start, tag.end);
    return node;
  });
  for (const [source, target] of sentence.links) {
    const isTag = (tag) => tag.source === source && tag.start <= target && target < tag.end;
    if (!sentence.tags.some(isTag)) connect(sources[source], targets[target], "");
  }
  sentence.tags.forEach((tag, i) => {
    const source = sources[tag.source];
    source?.classList.add("source");
    explain(tagNodes[i], () => describe(tag), source ? [connect(source, tagNodes[i], tag.kind)] : []);
  });
  for (const [source, reason] of Object.entries(sentence.leftOut)) {
    sources[source].classList.add("left-out");
    explain(sources[source], () => [`Left out: ${reason}`]);
  }
  const pair = make("div", "pair", make("div", "row english", ...sources), svg,
    inTarget(make("div", "row target", ...new Set(targets))));
  const scroller = make("div", "scroll", pair);
  const flags = sentence.flags.map((flag) => make("span", "flag", `⚑ ${flag}`));
  const node = make("article", "card", make("div", "heading", sentence.id, ...flags), scroller);
  const measure = () => {
    const left = svg.getBoundingClientRect().left, h = LINK_HEIGHT;
    const middle = (word) => { const box = word.getBoundingClientRect(); return box.left + box.width / 2 - left; };
    const ends = lines.map(({ from, to }) => [middle(from), middle(to)]);
    const match = pair.querySelector(".target .match") ?? pair.querySelector(".match");
    const scroll = match ? middle(match) - scroller.clientWidth / 2 : 0;
    return () => {
      ends.forEach(([a, b], i) => lines[i].path.setAttribute("d", `M${a} 1C${a} ${h * .6} ${b} ${h * .4} ${b} ${h - 1}`));
      if (scroll > 0) scroller.scrollLeft = scroll;
    };
  };
  return { node, measure };
}

async function showMore(own = turn) {
  const numbers = hits.slice(shown, (shown += PAGE));
  const sentences = await Promise.all(numbers.map(sentenceAt));
  if (own !== turn) return;
  const key = keyOf(byId("query").value), cards = sentences.map((sentence) => card(sentence, key));
  byId("results").append(...cards.map(({ node }) => node));
  cards.map(({ measure }) => measure()).forEach((draw) => draw());  // one layout for them all
  byId("more").hidden = shown >= hits.length;
  byId("status").textContent = `${hits.length.toLocaleString("en")} sentence${hits.length === 1 ? "" : "s"}`;
}

async function showSenses(key, own, most = FIRST_SENSES) {
  const senses = lookUp(index.senses, key) ?? [];
  const rows = await Promise.all(senses.slice(0, most).map(async ([synset, count, number]) => {
    const { words, tags } = await sentenceAt(number);
    const { start, end } = tags.find((tag) => tag.synsets.includes(synset) && keyOf(tag.lemma) === key) ?? tags[0];
    const part = (from, to) => words.slice(Math.max(from, 0), to).join(" ");
    const example = inTarget(make("div", "faint", `${part(start - 7, start)} `, make("b", "", part(start, end)), ` ${part(end, end + 7)}`));
    const button = make("button", "", synset);
    button.onclick = () => { byId("query").value = synset; search(); };
    return make("tr", "", make("td", "", `${count.toLocaleString("en")} ×`), make("td", "", button, " ", index.glosses[synset], example));
  }));
  if (own !== turn) return;
  if (senses.length > most) {
    const button = make("button", "", `All ${senses.length} senses`);
    button.onclick = () => showSenses(key, own, senses.length);
    rows.push(make("tr", "", make("td"), make("td", "", button)));
  }
  byId("senses").replaceChildren(...rows);
  byId("senses").hidden = !rows.length;
}

async function search() {
  const key = keyOf(byId("query").value), own = ++turn;
  hits = key ? postings(lookUp(index.terms, key)) : Array.from({ length: index.size }, (_, i) => i);
  for (const box of document.querySelectorAll("[name=filter]:checked")) {
    const allowed = new Set(postings(index.filters[box.value]));
    hits = hits.filter((number) => allowed.has(number));
  }
  shown = 0;
  byId("status").textContent = "Searching…";
  byId("tip").hidden = true;
  byId("results").replaceChildren();
  await showSenses(key, own);
  if (own === turn) await showMore(own);
}

for (const view of ["sentences", "overview"]) {
  byId(`show-${view}`).onclick = () => {
    for (const other of ["sentences", "overview"]) {
      byId(other).hidden = other !== view;
      byId(`show-${other}`).setAttribute("aria-pressed", other === view);
    }
    if (view === "sentences" && index) search();
  };
}
unpack(byId("index")).then((unpacked) => {
  index = unpacked;
  byId("controls").oninput = search;
  byId("more").onclick = () => showMore();
  search();
});
