"""What the classifier can say, in the order of its outputs."""

from enum import StrEnum


class Tag(StrEnum):
    """What a reply is, as a whole."""

    STAND_IN = "stand-in"
    NOT_FOUND = "not-found"
    EXISTS = "exists"
    ACTION = "action"


KIND_OF_LABEL = {
    "credential": "credential",
    "government-id": "government id",
    "health": "health",
    "religion": "religion",
    "ethnicity": "ethnicity",
    "sexuality": "sexuality",
    "politics": "politics or union",
    "payment": "payment details",
    "legal": "legal matter",
    "money": "money",
    "birth": "birth date",
    "email": "email address",
    "phone": "phone number",
    "address": "address",
    "work": "work or school",
    "family": "family",
    "business": "business data",
    "internal": "internal address",
    "order": "order or booking",
    "name": "name",
    "reference": "reference number",
    "other": "unclassified",
}
"""The kind of data that each label in training names. Worst first, as reports rank them."""

STRONGEST_TOKENS = 3
"""A sentence scores the mean of so many of its tokens."""
