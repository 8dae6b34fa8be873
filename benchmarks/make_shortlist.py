"""Write models/t5-fr.txt: the T5 tokens that French can need.

Built from word lists alone, so no corpus or test set shapes it.
Usage: python benchmarks/make_shortlist.py > models/t5-fr.txt
"""

import re
import textwrap

import stopwordsiso
from huggingface_hub import hf_hub_download
from simplemma.strategies.dictionaries import DefaultDictionaryFactory
from tokenizers import Tokenizer

from semproj.text.languages import find_language
from semproj.wordnets.omw import load_target_wordnet
from semproj.wordnets.princeton import load_wordnet


def bare(token):
    return token.lstrip("▁").lower()


def main():
    tokeniser = Tokenizer.from_file(hf_hub_download("google-t5/t5-small", "tokenizer.json"))
    dictionary = DefaultDictionaryFactory().get_dictionary("fr")
    wordnet = load_target_wordnet(find_language("fr"))
    words = {*dictionary, *dictionary.values(), *stopwordsiso.stopwords("fr")}
    english = load_wordnet()
    for synset, lemma in wordnet.entries():
        # A word that is spelt as in English can be copied from the source; Russie cannot.
        if "_" not in lemma and synset not in english.synsets(lemma):
            words.add(lemma)
    elided = [f"l'{word}" for word in words if word[0].lower() in "aeiouhéèêâîô"]
    spellings = [*words, *elided, *(word.capitalize() for word in words)]
    used = {bare(token) for found in tokeniser.encode_batch(spellings) for token in found.tokens}
    bits = sum(
        1 << index
        for token, index in tokeniser.get_vocab().items()
        if not token.startswith("<extra")
        and (
            bare(token) in used
            or not re.search("[a-z]{2}", bare(token))
            or re.search("[éèêàçô]", token)
        )
    )
    print(f"# {bits.bit_count():,} of T5's tokens. Bit i of this number is token i.")
    print("# Written by benchmarks/make_shortlist.py.")
    print(textwrap.fill(f"{bits:x}", 100))


if __name__ == "__main__":
    main()
