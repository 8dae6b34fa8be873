// Reads the page's data and searches it. report/query.py has the same rules for `show`.
// A sentence's number is its position among the run's translated sentences.
const { language, direction, unspaced } = byId("sentences").dataset;
const chunkNodes = document.querySelectorAll("script.chunk");
const NOT_ASCII = /[^\x00-\x7f]/;
const chunks = new Map();
const placeOf = new Map();  // for each sentence's number, its chunk and its place in that chunk
let index, accents, termsByBareKey;

function unpack(node) {
  const text = atob(node.textContent), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

async function loadIndex() {
  index = await unpack(byId("index"));
  accents = new RegExp(index.accents, "g");
  index.chunks.forEach((packed, chunk) => postings(packed).forEach((number, place) => placeOf.set(number, [chunk, place])));
}

async function sentenceAt(number) {
  const [chunk, place] = placeOf.get(number);
  if (!chunks.has(chunk)) chunks.set(chunk, unpack(chunkNodes[chunk]));
  const [id, english, words, links, tags, leftOut, flags, unmended] = (await chunks.get(chunk))[place];
  const asTag = ([start, end, source, lemma, kind, confidence, synsets, old, notes, topics]) =>
    ({ start, end, source, lemma, kind, confidence, synsets, old, notes, topics });
  return { id, english, words, links, tags: tags.map(asTag), leftOut, flags, unmended };
}

const lookUp = (object, key) => (Object.hasOwn(object, key) ? object[key] : undefined);
const withoutAccents = (key) => key.normalize("NFD").replace(accents, "").replace(/[^\0-\x7f]/g, (letter) => index.bareLetters[letter] ?? letter);
const wordParts = (key) => key.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

function keyOf(text) {
  const folded = (letter) => index.folding[letter.codePointAt(0)] ?? letter;
  return text.trim().replace(/\s+/g, " ").normalize("NFC").replaceAll("İ", "i").toLowerCase()
    .replace(/(?<=\p{sc=Cyrillic})\u0301/gu, "").replace(/[^a-z]/gu, folded);
}

// Returns the sentence numbers that `pack` in report/index.py wrote.
function postings(packed = "") {
  return (packed ? packed.split(",") : []).flatMap((gaps) => {
    let number = 0;
    return gaps.split(" ").map((gap) => (number += Number(gap)));
  });
}

function intersection(numbers, others) {
  const allowed = new Set(others);
  return numbers.filter((number) => allowed.has(number));
}

const union = (lists) => [...new Set(lists.flat())].sort((a, b) => a - b);
const everySentence = () => [...placeOf.keys()];

// Returns the synset of an offset, a sense key or an ILI id.
function synsetNamed(text) {
  const offset = /^(?:wn:)?(\d{8})-?([nvasr])$/.exec(text);
  if (offset) return `${offset[1]}-${offset[2].replace("s", "a")}`;
  const key = text.replace(/\((a|p|ip)\)/, "");
  return lookUp(index.synsets, key) ?? lookUp(index.synsets, key.replace("%3", "%5"));
}

class Query {
  constructor(text) {
    const synset = synsetNamed(text.trim().toLowerCase());
    this.key = synset ?? keyOf(text);
    this.ignoresAccents = withoutAccents(this.key) === this.key.normalize("NFD");
    this.phrase = synset ? [] : wordParts(this.key);
    this.isUnspaced = unspaced !== undefined && NOT_ASCII.test(this.key);
    this.partsByWord = new Map();
  }

  fold(key) {
    return this.ignoresAccents ? withoutAccents(key) : key;
  }

  matches(term) {
    return Boolean(this.key) && this.fold(keyOf(term)) === this.fold(this.key);
  }

  // Returns the index's terms that match this key: itself, and its accented spellings.
  terms(key = this.key) {
    if (!this.ignoresAccents) return [key];
    if (!termsByBareKey) {
      termsByBareKey = new Map();
      for (const term of Object.keys(index.terms).filter((term) => NOT_ASCII.test(term))) {
        const bare = withoutAccents(term);
        termsByBareKey.set(bare, [...termsByBareKey.get(bare) ?? [], term]);
      }
    }
    return [...new Set([key, ...termsByBareKey.get(withoutAccents(key)) ?? []])];
  }

  // Returns the positions of the words that match the query as a phrase.
  phraseIn(words) {
    if (this.phrase.length < (this.isUnspaced ? 1 : 2)) return [];
    const gap = this.isUnspaced ? "" : " ", wanted = gap + this.fold(this.phrase.join(gap)) + gap;
    const owners = [];
    let text = gap;
    words.forEach((word, position) => {
      if (!this.partsByWord.has(word)) this.partsByWord.set(word, wordParts(this.fold(keyOf(word))));
      for (const part of this.partsByWord.get(word)) text += part + gap;
      while (owners.length < text.length) owners.push(position);
    });
    const start = text.indexOf(wanted);
    return start < 0 ? [] : owners.slice(start + gap.length, start + wanted.length);
  }

  async sentences() {
    if (!this.key) return everySentence();
    const having = (key) => union(this.terms(key).map((term) => postings(lookUp(index.terms, term))));
    if (this.phrase.length < 2 && !this.isUnspaced) return having(this.key);
    const candidates = this.isUnspaced ? everySentence() : this.phrase.map(having).reduce(intersection);
    const read = await Promise.all(candidates.map(sentenceAt));
    const hasPhrase = ({ words, english }) => this.phraseIn(words).length || this.phraseIn(english).length;
    return union([having(this.key), candidates.filter((_, i) => hasPhrase(read[i]))]);
  }
}
