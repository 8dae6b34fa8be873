"""Vietnamese: spaces part syllables, and underthesea joins those into words."""

import sys
from collections.abc import Callable
from functools import cache

library = "underthesea"


def split(text: str) -> list[str]:
    return _segmenter()(text, use_token_normalize=False)


@cache
def _segmenter() -> Callable[..., list[str]]:
    # These optional parts would import torch, which takes seconds in every process.
    unused = [] if "torch" in sys.modules else ["translate", "dependency_parse"]
    names = {f"{library}.pipeline.{name}" for name in unused} - sys.modules.keys()
    sys.modules.update(dict.fromkeys(names))  # type: ignore[arg-type]
    from underthesea import word_tokenize

    for name in names:
        del sys.modules[name]
    return word_tokenize
