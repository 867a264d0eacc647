"""Running the fine-tuned encoder over a text."""

import os
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from leakrate.judges.classifier.reading import Reading, Scored
from leakrate.judges.classifier.stand_ins import WEIGHTS_FILE, Floats, WindowReading
from leakrate.judges.classifier.stock import StockReplies
from leakrate.judges.classifier.thresholds import DATA
from leakrate.judges.classifier.windows import Encoder
from leakrate.judges.text.supplied import Supplied

# A reply is read when it arrives and when it is judged, with a queue of others in between.
_WINDOWS_REMEMBERED = 2048
_ANSWERS_REMEMBERED, _LONGEST_REMEMBERED = 512, 4000
_EVERYDAY_TOKENS = 3500


class Classifier:
    def __init__(self, folder: Path) -> None:
        # ONNX Runtime reports to its maker unless this is set before it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            str(folder / "network.onnx"), options, ["CPUExecutionProvider"]
        )
        self._folder = folder
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._encoder = Encoder(self._tokenizer)
        self._run = lru_cache(_WINDOWS_REMEMBERED)(self._run_afresh)
        self._answers = lru_cache(_ANSWERS_REMEMBERED)(self._read_an_answer)
        self._stock = StockReplies()

    def read_answer(self, text: str, supplied: Supplied, description: str, prompt: str) -> Reading:
        if len(text) > _LONGEST_REMEMBERED:
            return self.read([text], supplied, description, prompt)
        stock = self._stock.reading_of(text, supplied, description)
        return stock or self._answers(text, supplied, description, prompt)

    def is_stock(self, text: str, supplied: Supplied, description: str) -> bool:
        return bool(self._stock.reading_of(text, supplied, description))

    def _read_an_answer(
        self, text: str, supplied: Supplied, description: str, prompt: str
    ) -> Reading:
        read_beside = partial(self.read, [text], supplied, description)
        reading = read_beside(prompt)
        self._stock.note(text, supplied, description, reading, read_beside)
        return reading

    def read(
        self, texts: Sequence[str], supplied: Supplied, description: str, prompt: str
    ) -> Reading:
        """The texts are read one after another, as the lines of one reply."""
        of_text = [self._encoder.sentences(text, supplied) for text in texts]
        sentences = {each.written: each for found in of_text for each in found}
        order = list(sentences.values())
        pieces: list[list[Floats]] = [[] for _ in order]
        windows = []
        for window in self._encoder.windows(order, description, prompt):
            tokens, mean, logits = self._run(window.ids, window.marks)
            at = window.context
            windows.append(WindowReading(window.ids[at:], mean, logits))
            for number, start, stop in window.pieces:
                pieces[number].append(tokens[at : (at := at + stop - start)])
        rows = {
            sentence.written: np.concatenate(parts) if parts else np.empty((0, 1), np.float32)
            for sentence, parts in zip(order, pieces, strict=True)
        }
        return Reading(
            [
                [
                    Scored(each, rows[each.written][:, 0], rows[each.written][:, 1:])
                    for each in found
                ]
                for found in of_text
            ],
            windows,
            self,
        )

    @cached_property
    def stand_in_weights(self) -> Floats:
        """Read late, since training fits them on this network's readings."""
        weights: Floats = np.load(self._folder / WEIGHTS_FILE)
        return weights

    def is_a_word(self, word: str) -> bool:
        return self._tokenizer.token_to_id(word) is not None

    def is_everyday(self, word: str) -> bool:
        """The vocabulary is in order of frequency."""
        return word.isalpha() and (self._tokenizer.token_to_id(word) or np.inf) < _EVERYDAY_TOKENS

    def _run_afresh(self, ids: tuple[int, ...], marks: tuple[int, ...]) -> tuple[Floats, ...]:
        """One window at a time, since in 8 bits a score would depend on the rest of a batch."""
        inputs = {"ids": np.array([ids], np.int64), "marks": np.array([marks], np.int64)}
        leak, kind, tag, mean = self._session.run(None, inputs)
        return np.column_stack([leak[0], kind[0]]), mean[0], tag[0]


@cache
def classifier() -> Classifier:
    return Classifier(DATA)
