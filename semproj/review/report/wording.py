"""Plain descriptions of the codes that a run stores. A code that is not here is shown as it is."""

KINDS = {
    "attested": "in the wordnet",
    "projected": "not in the wordnet",
    "doubtful": "low confidence",
    "mended": "mended: translated again",
    "moved": "moved to another sense",
    "rejected": "rejected",
    "filled": "filled in, with no English tag",
    "verified": "verified by a speaker",
    "name": "name",
}
FILTERS = {
    "corrected": "a tag was corrected",
    "rejected": "a tag was rejected",
    "doubtful": "a tag has low confidence",
    "flagged": "the translation looks faulty",
}
RULES = {
    "mwn": "the wordnet gives both words another sense (MWN)",
    "bp": "the corpus nearly always pairs this sense with another (BP)",
    "not a word": "no dictionary has the word",
    "poor fit": "the sense model finds the word far from this sense",
    "another sense": "the word fits another sense of the English word better",
    "rare pair": "the rest of the corpus seldom gives the word this sense",
    "part of the translation": "the tag covers only a part of the English word's translation",
    "stray link": "the link was uncertain, and the other evidence was weak",
    "other part of speech": "the word has another part of speech",
    "unattested sense": "the wordnet does not give the word this sense, or one like it",
    "mistranslation": "the word most likely does not have this sense",
    "part of speech": "the word has another part of speech, so it took a related sense",
    "mended": "the sentence was translated again",
    "override": "a speaker judged this tag",
    "verified": "a speaker went through this sentence",
    "review": "a speaker reviewed this word and sense",
}
LEFT_OUT = {
    "dead key": "WordNet 3.0 does not have the English sense",
    "no translation": "the sentence has no translation",
    "bad translation": "the translation is unusable",
    "no link": "no word of the translation is linked to it",
    "no word expresses it": "it is linked only to a function word, or too weakly",
    "word taken": "its word already carries another sense",
    "part of a compound": "its word is a compound that also translates other words",
    "damaged word": "the model could not write a letter of its word",
    "left in English": "the word was not translated",
}
FLAGS = {
    "missing": "no translation was given",
    "empty": "the translation is empty",
    "loop": "the translation repeats itself",
    "copied": "the translation is mostly the English",
    "short": "the translation is much shorter than the English",
    "long": "the translation is much longer than the English",
    "cut": "the model stopped at its length limit",
    "truncated": "the reply was cut short",
    "unk": "the model could not write a letter",
    "slipped": "it is the translation of a neighbouring sentence",
    "mismatched": "it does not seem to translate this sentence",
    "bad": "a speaker found the translation bad",
    "refusal": "the translator refused, or answered in its place",
    "wrong language": "the text is in another language",
    "garbled": "the text seems to have been decoded twice",
    "remark": "the text may hold a remark, markup or its English",
    "joined": "lines were joined that may not belong together",
}
REPAIRS = {
    "numbering": "a list's number or bullet was removed",
    "id": "the id before the text was removed",
    "entities": "entities were written as their characters",
    "markup": "markup around words was removed",
    "announcement": "an English announcement was removed",
    "English": "the English before the translation was removed",
    "invisible characters": "control characters, soft hyphens or zero-width spaces were removed",
    "chatter": "what the chat model put around its translation was removed",
}
NAMES = {"person": "name of a person", "group": "name of a group", "location": "name of a place"}
MARKS = {
    "hinted": "the translator was offered this word",
    "automatic": "a tagger gave the English sense",
    "guessed_lemma": "the lemma is a guess",
}
PARTS_OF_SPEECH = {"NOUN": "Nouns", "VERB": "Verbs", "ADJ": "Adjectives", "ADV": "Adverbs"}


def name_of(name_class: str) -> str:
    return NAMES.get(name_class, "proper name")


def topic_label(topic: str) -> str:
    """Return the label of a topic from `view.topics_of`, or of a search filter."""
    kind, _, code = topic.partition(":")
    match kind:
        case "kept":
            return f"Kept, {KINDS[code]}"
        case "moved" | "rejected" if code:
            return f"{kind.capitalize()}: {RULES.get(code, code)}"
        case "left":
            return f"Left out: {LEFT_OUT.get(code, code)}"
        case "flag":
            text = FLAGS.get(code, code)
            return text[0].upper() + text[1:]
        case "carried":
            return f"{PARTS_OF_SPEECH.get(code, 'Other words')} whose tag was carried over"
        case "confidence":
            return f"Confidence {int(code) / 10:.1f} to {(int(code) + 1) / 10:.1f}"
    return FILTERS[topic]
