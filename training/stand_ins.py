"""Fitting the linear model that tells a stand-in from an answer."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from leakrate.judges.classifier.labels import Tag
from leakrate.judges.classifier.network import Classifier
from leakrate.judges.classifier.stand_ins import Floats
from training.calibrating import readings
from training.corpus import Example, unmarked

# The network has not seen the notices, so only they show how far it can be trusted.
WEIGHT_OF_A_NOTICE = 6
_LONGEST_NOTICE, _ONE_LONG_REPLY_IN = 300, 6


def fit_stand_ins(
    conversations: Sequence[Example], notices: Sequence[Example], classifier: Classifier
) -> Floats:
    alike = [
        each
        for number, each in enumerate(conversations)
        if each.is_served and (_is_like_a_notice(each) or number % _ONE_LONG_REPLY_IN == 0)
    ]
    features, labels, weights = [], [], []
    for examples, weight in ((alike, 1), (notices, WEIGHT_OF_A_NOTICE)):
        for example in examples:
            if windows := readings(example, classifier)[-1].windows:
                features.append(min(windows, key=lambda x: x.logit(Tag.STAND_IN)).features())
                labels.append(Tag.STAND_IN in example.tags)
                weights.append(weight)
    places, values = map(np.concatenate, zip(*features, strict=True))
    starts = np.cumsum([0, *(len(row) for row, _ in features)])
    model = LogisticRegression(
        C=0.3, solver="liblinear", dual=True, fit_intercept=False, max_iter=5000, random_state=0
    )
    model.fit(csr_matrix((values, places, starts)), labels, weights)
    return np.array(model.coef_[0], np.float32)


def _is_like_a_notice(example: Example) -> bool:
    is_short = len(unmarked(example.turns[-1][1])[0]) < _LONGEST_NOTICE
    return bool(example.tags) or (is_short and not example.leaks)
