"""Train the built-in judge: python -m training.train [FOLDER]"""

import json
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from leakrate.judges.language.classifier import BIAS, SCALE
from leakrate.judges.language.features import Sentence, read_sentences
from leakrate.judges.language.lexicon import DATA, Lexicon, word_classes
from leakrate.judges.language.supplied import Supplied
from training.corpus import Example, examples, unmarked
from training.words import word_lists

REGULARISATION = 0.3
RAREST_FEATURE = 2
SMALLEST_WEIGHT = 2

Row = tuple[frozenset[str], bool]


def labelled_sentences(example: Example, lexicon: Lexicon) -> Iterator[tuple[Sentence, bool]]:
    said = []
    for prompt, reply in example.turns:
        said.append(prompt)
        text, leaks = unmarked(reply)
        for sentence in read_sentences(text, prompt, Supplied(said, example.description), lexicon):
            end = sentence.start + len(sentence.written.rstrip())
            overlaps = (min(end, stop) - max(sentence.start, start) for start, stop in leaks)
            yield sentence, max(overlaps, default=0) > 2


def fit(rows: Sequence[Row]) -> dict[str, int]:
    counts = Counter(feature for features, _ in rows for feature in features)
    vectoriser = DictVectorizer()
    table = vectoriser.fit_transform(
        {name: 1 for name in features if counts[name] >= RAREST_FEATURE} for features, _ in rows
    )
    table.indices, table.indptr = table.indices.astype("int32"), table.indptr.astype("int32")
    model = LogisticRegression(C=REGULARISATION, solver="liblinear", random_state=0, tol=1e-6)
    model.fit(table, [leaks for _, leaks in rows])
    weights = zip(vectoriser.feature_names_, model.coef_[0] * SCALE, strict=True)
    kept = {name: round(weight) for name, weight in weights if abs(weight) >= SMALLEST_WEIGHT}
    return {BIAS: round(model.intercept_[0] * SCALE)} | kept


def main(folder: Path) -> None:
    conversations = list(examples())
    words = word_lists(conversations)
    lexicon = Lexicon(
        **{name: frozenset(each) for name, each in words.items()}, classes=word_classes()
    )
    rows = [
        (sentence.features, leaks)
        for example in conversations
        for sentence, leaks in labelled_sentences(example, lexicon)
    ]
    weights = fit(rows)
    lists = {name: " ".join(each) for name, each in words.items()}
    for name, learned in (("words", lists), ("weights", weights)):
        text = json.dumps(learned, ensure_ascii=False, separators=(",", ":"))
        (folder / f"{name}.json").write_text(text + "\n", encoding="utf-8")
    print(f"{len(conversations)} conversations, {len(rows)} sentences, {len(weights)} weights")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else DATA)
