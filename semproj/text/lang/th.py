"""Thai: words by PyThaiNLP."""

library = "pythainlp"


def split(text: str) -> list[str]:
    from pythainlp.tokenize import word_tokenize

    return word_tokenize(text)
