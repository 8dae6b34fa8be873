// One sentence pair: the English above the translation, with the links between them.
const LINK_HEIGHT = 34, GAP_WIDTH = 24, NEIGHBOURS = 4;

function inTarget(node) {
  return Object.assign(node, { lang: language, dir: direction });
}

function senseLine(label, synset) {
  return make("div", "", make("span", "faint", `${label}${synset} `), index.glosses[synset]);
}

function describe(tag) {
  const facts = tag.kind === "name" ? [] : [index.kinds[tag.kind], `confidence ${tag.confidence.toFixed(2)}`];
  return [
    make("div", "", inTarget(make("b", "", tag.lemma.replaceAll("_", " "))), make("span", "faint", ` ${facts.join(" · ")}`)),
    ...tag.notes.map((note) => make("div", "", note[0].toUpperCase() + note.slice(1))),
    ...tag.synsets.map((synset) => senseLine("", synset)),
    ...tag.old.map((synset) => senseLine("was ", synset)),
  ];
}

// A cell is a word or a tagged multiword, and the space after it.
function makeCell(text, className = "") {
  const node = make("span", `word ${className}`, text.trimEnd());
  const hasSpace = text.endsWith(" ");
  return { text, node, hasSpace, box: make("span", "", node, hasSpace ? " " : ""), links: [] };
}

// Sets the position of the translated word over which each English word stands: that of its tag,
// or of its first link. A word with no link goes with a neighbour, if one near it has a link.
function anchor(sources) {
  for (const cell of sources) {
    const step = sources[cell.at - 1]?.hasSpace === false ? -1 : 1;  // `'s` and commas go with the word before
    const distances = Array.from({ length: NEIGHBOURS + 1 }, (_, n) => n);
    const near = distances.flatMap((n) => [sources[cell.at + step * n], sources[cell.at - step * n]]);
    cell.anchor = near.find((other) => other?.links.length)?.links[0].to.at;
  }
}

const widthOf = (cells) => cells.reduce((sum, { width }) => sum + width, 0);
const gapsIn = (cells) => cells.filter((cell, i) => i && cells[i - 1].at !== cell.at - 1).length;

// Cuts the translation into lines that fit, each with the English words that are linked to it.
// So a link stays within its line, however differently the two languages order their words.
function cutIntoLines(sources, targets, room) {
  if (widthOf(sources) <= room && widthOf(targets) <= room) return [[sources, targets]];
  anchor(sources);
  const lines = [];
  for (let start = 0; start < targets.length;) {
    const fitting = [];
    for (let end = start + 1; end <= targets.length; end++) {
      const line = [sources.filter((cell) => start <= cell.anchor && cell.anchor < end), targets.slice(start, end)];
      if (fitting.length && Math.max(widthOf(line[0]) + GAP_WIDTH * gapsIn(line[0]), widthOf(line[1])) > room) break;
      fitting.push(line);
    }
    // Among the longer lines, take one that ends at a space and leaves the fewest holes in the English.
    const cost = ([english, words]) => gapsIn(english) + !words.at(-1).hasSpace - words.length / fitting.length
      + english.flatMap(({ links }) => links).filter(({ to }) => to.at >= start + words.length).length;
    const isLast = start + fitting.length === targets.length;
    lines.push(isLast ? fitting.at(-1) : fitting.slice(fitting.length >> 1).reduce((a, b) => (cost(b) < cost(a) ? b : a)));
    start += lines.at(-1)[1].length;
  }
  return lines;
}

class SentencePair {
  constructor(sentence, query, topic) {
    this.sources = sentence.english.map((text) => makeCell(text));
    const byWord = this.byWord = sentence.words.map((text) => makeCell(text));
    this.links = [];
    for (const tag of sentence.tags) {
      const cell = makeCell(sentence.words.slice(tag.start, tag.end).join(""), `tag ${tag.kind}`);
      byWord.fill(cell, tag.start, tag.end);
      cell.tip = () => describe(tag);
      cell.isMatch = tag.topics.includes(topic) || [tag.lemma, ...tag.synsets, ...tag.old].some((term) => query.matches(term));
      this.sources[tag.source]?.node.classList.add("source");
      if (tag.source !== null) this.connect(this.sources[tag.source], cell, tag.kind);
    }
    for (const [source, target] of sentence.links) this.connect(this.sources[source], byWord[target], "");
    for (const [position, reason] of Object.entries(sentence.leftOut)) {
      const cell = this.sources[position];
      cell.node.classList.add("left-out");
      cell.tip = () => [`Left out: ${lookUp(index.leftOut, reason) ?? reason}`];
      cell.isMatch = topic === `left:${reason}`;
    }
    for (const [cells, words, terms] of [[this.sources, sentence.english, sentence.englishTerms], [byWord, sentence.words, sentence.lemmas]]) {
      const inPhrase = new Set(query.phraseIn(words));
      words.forEach((word, i) => { cells[i].isMatch ||= inPhrase.has(i) || [word].concat(terms[i]).some((term) => query.matches(term)); });
    }
    this.targets = [...new Set(byWord)];
    for (const cells of [this.sources, this.targets]) cells.forEach((cell, at) => this.prepare(cell, at));
    this.body = make("div", "pair", this.line(this.sources, this.targets));
    const flags = sentence.flags.map((flag) => make("span", "flag", `⚑ ${lookUp(index.flags, flag) ?? flag}`));
    this.node = make("article", "card", make("div", "heading", sentence.id, ...flags), this.body);
    for (const [label, text] of [["As it was given: ", sentence.given], ["Before it was mended: ", sentence.unmended]]) {
      if (text) this.node.append(make("div", "heading", label, inTarget(make("span", "", text))));
    }
  }

  connect(from, to, kind) {
    if (from.links.some((link) => link.to === to)) return;
    const link = { from, to, kind };
    for (const links of [this.links, from.links, to.links]) links.push(link);
  }

  prepare(cell, at) {
    cell.at = at;
    cell.node.classList.toggle("match", Boolean(cell.isMatch));
    const light = (on) => () => {
      for (const { from, to, path } of cell.links) {
        for (const node of [from.node, to.node, path]) node?.classList.toggle("lit", on);
      }
    };
    cell.node.onmouseenter = cell.node.onfocus = light(true);
    cell.node.onmouseleave = cell.node.onblur = light(false);
    if (cell.tip) attachTip(cell.node, cell.tip);
  }

  // The words flow as text, so that the browser orders right-to-left and Latin words among them.
  line(sources, targets) {
    const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    for (const cell of [...sources, ...targets]) cell.svg = svg;
    const boxes = (cells) => cells.flatMap((cell, i) => (i && cells[i - 1].at !== cell.at - 1 ? [" … ", cell.box] : cell.box));
    return make("div", "line", make("div", "row english", ...boxes(sources)), svg,
      inTarget(make("div", "row target", ...boxes(targets))));
  }

  // The page calls each of the next four on all pairs in turn, so that it is laid out only twice.
  measureWords() {
    for (const cell of [...this.sources, ...this.targets]) cell.width = cell.box.getBoundingClientRect().width;
    this.room = this.body.clientWidth - GAP_WIDTH;
  }

  cut() {
    const lines = cutIntoLines(this.sources, this.targets, this.room);
    if (lines.length === 1 && lines[0][0].length === this.sources.length) return;
    const placed = lines.flatMap(([english]) => english), isPlaced = new Set(placed);
    this.body.replaceChildren(...lines.map((line) => this.line(...line)));
    if (this.sources.some((cell, i) => cell !== placed[i])) {  // the English cannot be read from the lines
      this.body.prepend(make("p", "whole", ...this.sources.map((cell) => (isPlaced.has(cell) ? cell.text : cell.box))));
    }
  }

  measureLinks() {
    for (const link of this.links) {
      const left = link.from.svg.getBoundingClientRect().left;
      link.ends = [link.from, link.to].map(({ node }) => {
        const box = node.getBoundingClientRect();
        return box.left + box.width / 2 - left;
      });
    }
  }

  draw() {
    for (const link of this.links.filter(({ from, to }) => from.svg === to.svg).reverse()) {
      const [a, b] = link.ends, h = LINK_HEIGHT;
      link.path = link.from.svg.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "path"));
      link.path.setAttribute("class", link.kind);
      link.path.setAttribute("d", `M${a} 1C${a} ${h * 0.6} ${b} ${h * 0.4} ${b} ${h - 1}`);
    }
  }
}
