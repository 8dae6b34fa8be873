"""Judge projected tags: keep each one, move it to another sense, or reject it.

`survey` makes a first pass over the run. It counts word and sense pairs (`evidence`) and asks the
tagger for a second opinion. `judge` then scores each tag (`features`) and considers the senses
that MWN, BP and derivation propose (`moves`). `mending` chooses sentences to translate again,
`fill` tags more words, and `judgements` applies what a speaker has said.

`mwn` and `bp` are Mallik and Kondrak's two algorithms, and `bitext` runs them as published.
"""
