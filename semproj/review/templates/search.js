// Reads the page's data and searches it. report/search.py has the same rules for `show`.
// A sentence's number is its position among the run's translated sentences.
const { language, direction, unspaced } = byId("sentences").dataset;
const chunkNodes = document.querySelectorAll("script.chunk");
const NOT_ASCII = /[^\x00-\x7f]/;
const OUTER_PUNCTUATION = /^[^\p{L}\p{M}\p{N}]+|[^\p{L}\p{M}\p{N}]+$/gu;
const INVISIBLE = /[\ufeff\u00ad\u2060]/g;
const chunks = new Map();
const placeOf = new Map();  // for each sentence's number, its chunk and its place in that chunk
let index, accents, termsByBareKey;

async function loadIndex() {
  index = await unpack(byId("index"));
  accents = new RegExp(index.accents, "g");
  index.chunks.forEach((packed, chunk) => postings(packed).forEach((number, place) => placeOf.set(number, [chunk, place])));
}

async function sentenceAt(number) {
  const [chunk, place] = placeOf.get(number);
  if (!chunks.has(chunk)) chunks.set(chunk, unpack(chunkNodes[chunk]));
  const [id, english, words, links, tags, leftOut, flags, unmended, given, englishTerms, lemmas] = (await chunks.get(chunk))[place];
  const asTag = ([start, end, source, lemma, kind, confidence, synsets, old, notes, topics]) =>
    ({ start, end, source, lemma, kind, confidence, synsets, old, notes, topics });
  return { id, english, words, links, tags: tags.map(asTag), leftOut, flags, unmended, given, englishTerms, lemmas };
}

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
  constructor(typed) {
    const text = typed.replace(INVISIBLE, "").replaceAll("\u200b", " ").trim(), bare = text.replace(OUTER_PUNCTUATION, "") || text;
    // Most sense keys end in two colons, which are removed with the punctuation.
    this.synset = [text, bare, `${bare}::`].map((name) => synsetNamed(name.toLowerCase())).find(Boolean);
    this.keys = this.synset ? [this.synset] : [keyOf(text), keyOf(bare)].filter(Boolean);
    this.ignoresAccents = this.keys.every((key) => withoutAccents(key) === key.normalize("NFD"));
    this.phrase = this.synset ? [] : wordParts(keyOf(text));
    this.isUnspaced = unspaced !== undefined && NOT_ASCII.test(bare);
    this.partsByWord = new Map();
  }

  fold(key) {
    return this.ignoresAccents ? withoutAccents(key) : key;
  }

  matches(term) {
    return this.keys.some((key) => this.fold(key) === this.fold(keyOf(term)));
  }

  // Returns the index's terms that match this key: itself, and its accented spellings.
  terms(key) {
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
    if (!this.phrase.length) return [];
    const gap = this.isUnspaced ? "" : " ", wanted = gap + this.fold(this.phrase.join(gap)) + gap;
    const owners = [];
    let text = gap;
    words.forEach((word, position) => {
      if (!this.partsByWord.has(word)) this.partsByWord.set(word, wordParts(this.fold(keyOf(word))));
      const isJoined = gap && /[\p{L}\p{M}\p{N}]{2}/u.test(`${words[position - 1]?.at(-1) ?? ""}${word[0] ?? ""}`);
      if (isJoined) {  // as `ca` and `n't` are
        text = text.trimEnd();
        owners.length = text.length;
      }
      for (const part of this.partsByWord.get(word)) text += part + gap;
      while (owners.length < text.length) owners.push(position);
    });
    const start = text.indexOf(wanted);
    return start < 0 ? [] : owners.slice(start + gap.length, start + wanted.length);
  }

  async sentences() {
    if (!this.keys.length) return everySentence();
    const having = (key) => union(this.terms(key).map((term) => postings(lookUp(index.terms, term))));
    if (this.phrase.length < 2 && !this.isUnspaced) return union(this.keys.map(having));
    const candidates = this.isUnspaced ? everySentence() : this.phrase.map(having).reduce(intersection);
    const read = await Promise.all(candidates.map(sentenceAt));
    const hasPhrase = ({ words, english }) => this.phraseIn(words).length || this.phraseIn(english).length;
    return union([...this.keys.map(having), candidates.filter((_, i) => hasPhrase(read[i]))]);
  }

  // Returns the lemma, synset and sentences of the matching tags, the most frequent first.
  senses(hits) {
    const terms = new Set(this.keys.flatMap((key) => this.terms(key))), found = new Map();
    for (const [synset, lemma, keys, packed] of index.tags) {
      if (!keys.some((key) => terms.has(key))) continue;
      const name = `${synset} ${lemma}`;
      found.set(name, { lemma, synset, numbers: postings(packed).concat(found.get(name)?.numbers ?? []) });
    }
    const allowed = new Set(hits);
    const senses = [...found.values()]
      .map((sense) => ({ ...sense, numbers: sense.numbers.filter((number) => allowed.has(number)).sort((a, b) => a - b) }))
      .filter(({ numbers }) => numbers.length)
      .sort((a, b) => b.numbers.length - a.numbers.length || a.numbers[0] - b.numbers[0]);
    return senses.length || !lookUp(index.glosses, this.synset) ? senses : [{ lemma: "", synset: this.synset, numbers: [] }];
  }
}
