"""Princeton WordNet and the wordnets of other languages."""
