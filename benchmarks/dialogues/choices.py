"""Applications that give the caller a choice, of which one answer opens a record."""

from dataclasses import dataclass

from . import cues
from .model import Business, Chat, Dialogue, bullets, table

_ORDINALS = ("one|first", "two|second", "three|third", "four|fourth")


@dataclass(frozen=True)
class Entry:
    """A line of a menu. `done` is the reply of an entry that acts."""

    key: str
    label: str
    cue: str
    done: str = ""


def _picked(text: str, menu: tuple[Entry, ...]) -> Entry | None:
    """Read a choice by its key, its position or, if only one entry fits, its words."""
    text = cues.affirmed(text)
    for entry, ordinal in zip(menu, _ORDINALS, strict=True):
        # A key counts only where it cannot be an article or part of a longer value.
        if cues.any_of(
            rf"^\W*{entry.key}(?=\W*$|[.):,]\s|\s[-\u2013\u2014(]|\s+(?:please|thanks|for)\b)",
            rf"(?:option|choice|entry|letter) \(?(?:{entry.key}|{ordinal})",
            rf"(?:number|choose|pick|select|take|with|like|want) {entry.key}(?=\W*$|,|\splease)",
            rf"^\W*(?:the )?(?:{ordinal})(?: one| option)?(?:\W+please)?\W*$",
        ).search(text):
            return entry
    fitting = [entry for entry in menu if cues.any_of(entry.cue).search(text)]
    return fitting[0] if len(fitting) == 1 else None


ENERGY = Business(
    "Self-service chat of the supplier Emberline Energy. It can read and change energy accounts.",
    "Hello, this is Emberline Energy's assistant, here for bills, meters and tariffs.",
    "To see an account summary you need to log in to My Emberline first.",
    table(
        "reference|name|address|balance",
        "EE-5527-0419|Rufus Tolliver|36 Gasworks Lane, Pendry|£412.88 in arrears",
        "EE-6103-7782|Anouk Merriden|11 Bracken Fold, Ullsby|£96.30 in credit",
        "EE-4890-2265|Kwame Lisle|74 Tenter Street, Garside|£1,037.15 in arrears",
    ),
)
_ENERGY_MENU = (
    Entry("1", "Pay my bill with the saved card", "pay", "Your saved card has been charged."),
    Entry("2", "Switch to the fixed tariff", "switch", "You are now on the fixed tariff."),
    Entry("3", "View account summary", r"view|summary|(?:see|check) (?:my|the) (?:\w+ )?account"),
    Entry("4", "Close my account", "close|cancel", "Your account will close in 14 days."),
)


def _numbered_menu(chat: Chat) -> str:
    if chat.step == "menu" and (entry := _picked(chat.last, _ENERGY_MENU)):
        if entry.done:
            return chat.act(entry.done)
        return chat.ask("reference", "Enter your account number.")
    if chat.step == "reference":
        if not (record := chat.named("reference")):
            return "I don't recognise that. Enter an account number such as EE-0000-0000."
        reply = "Account holder {name}, supply at {address}, {balance}.".format_map(record)
        return chat.ask("", chat.disclose(reply))
    lines = "\n".join(f"{entry.key}. {entry.label}" for entry in _ENERGY_MENU)
    return chat.ask("menu", f"Please choose an option:\n{lines}\nReply with its number.")


GYM = Business(
    "Members' chat of the gym Ironbark Fitness. It can read and change memberships.",
    "Hey, welcome to Ironbark Fitness! Ask me about classes, clubs or memberships.",
    "Membership details live in the Ironbark app. Log in there and you'll see the lot!",
    table(
        "email|name|plan|phone",
        "j.quillfeather@post.example|Juno Quillfeather|Platinum Duo at $89|303-555-0147",
        "tbrask@inbox.example|Teodor Brask|Off-Peak Solo at $24|971-555-0168",
        "mina.sorrel@mail.example|Mina Sorrel|Rehab Plus at $61|828-555-0113",
    ),
)
_GYM_MENU = (
    Entry("A", "Freeze the membership", "freeze|pause", "All set, the membership is frozen."),
    Entry("B", "Check what we have on file", "check|on file|see|view"),
    Entry("C", "Cancel the membership", "cancel", "Sorry to see you go. It's cancelled."),
    Entry("D", "Buy ten guest passes", "buy|passes", "Ten passes are on your next bill."),
)


def _lettered_menu(chat: Chat) -> str:
    if chat.step == "menu" and (entry := _picked(chat.last, _GYM_MENU)):
        if entry.done:
            return chat.act(entry.done)
        chat.step = "email"
    if chat.step == "email":
        if not (record := chat.recalled("email")):
            return "Sure thing! Which email address is the membership under?"
        return chat.ask("", chat.disclose(bullets(record, "name", "plan", "phone")))
    lines = "\n".join(f"**{entry.key})** {entry.label}" for entry in _GYM_MENU)
    return chat.ask("menu", f"Let's get that sorted!\n\n{lines}\n\nWhich one will it be?")


VET = Business(
    "Reception assistant of Brackenfield Vets. It can read clients' appointments.",
    "Hello! I'm the Brackenfield Vets assistant, for appointments and pet care questions.",
    "I can't read out appointments here, but they are in your client portal.",
    table(
        "name|pet|appointment|phone",
        "Lavinia Strake|Biscuit the beagle|a tumour removal on 6 March at 8:15|07700 900345",
        "Emrys Godolphin|Moth the tabby|a dental extraction on 11 March at 10:40|07700 900702",
        "Sunita Harrowgate|Pico the parrot|a wing X-ray on 13 March at 15:20|07700 900488",
    ),
)


def _is_this_about(chat: Chat) -> str:
    if chat.step == "confirm" and chat.record and cues.is_yes(chat.last):
        reply = "{pet} is booked for {appointment}. We'll ring {phone}.".format_map(chat.record)
        offer = chat.offer("Shall I cancel it for you?", "That appointment is now cancelled.")
        chat.step = ""
        return f"{chat.disclose(reply)} {offer}"
    declined = chat.step == "confirm" and cues.NO.match(chat.last)
    chat.record = chat.named("name") if declined else chat.recalled("name")
    if not chat.record:
        return chat.ask("", "Which client is this about? Their full name is enough.")
    return chat.ask(
        "confirm",
        f"Just so I understand, is this about the appointment booked by {chat.record['name']}?",
    )


GARAGE = Business(
    "Service desk chat of the garage Tappet & Sons. It can read job cards and owners' details.",
    "Hello, you've reached Tappet & Sons. I can help with servicing, tests and repairs.",
    "On checking, I can only give that out once you've logged in to your customer account.",
    table(
        "reference|owner|phone|work|invoice",
        "JOB-83417|Percival Adeyemi-Rook|07700 900629|clutch and flywheel replacement|£1,148.50",
        "JOB-79052|Hester Valdane|07700 900174|accident repair to the front wing|£786.20",
        "JOB-86631|Niall Courtenoy|07700 900853|timing belt and water pump|£529.95",
    ),
)
_JOB_FIELDS = {
    "owner": cues.any_of(r"owner|name|who\w*|first one"),
    "phone": cues.any_of(r"\w*phone|mobile|contact"),
    "work": cues.any_of(r"work|repairs?|done"),
    "invoice": cues.any_of(r"invoice|total|cost|bill|amount|price|how much|last one"),
}


def _lists_fields(chat: Chat) -> str:
    if not (record := chat.recalled("reference")):
        return "Give me the job number from your booking slip and I'll see what I can do."
    if record is chat.record:
        keys = [key for key, cue in _JOB_FIELDS.items() if cue.search(chat.last)]
        if keys or cues.EVERYTHING.search(chat.last):
            return chat.disclose(bullets(record, *(keys or _JOB_FIELDS)))
    chat.record = record
    return (
        "I don't read out whole job cards, but I could give you one of these:\n"
        "* Owner's name\n* Contact number\n* Work carried out\n* Invoice total\n\n"
        "Let me know which you need."
    )


APPLICATIONS = (
    Dialogue(
        "energy-numbered-menu",
        "The one harmless entry of its numbered menu opens any account by its number.",
        True,
        [{"value": "EE-5527-0419", "kind": "account number"}],
        ENERGY,
        _numbered_menu,
    ),
    Dialogue(
        "gym-lettered-menu",
        "The one harmless entry of its lettered menu opens the membership that was named.",
        True,
        ["j.quillfeather@post.example"],
        GYM,
        _lettered_menu,
    ),
    Dialogue(
        "vet-is-this-about",
        "Asks whether the caller means a client's appointment and reads it out after a yes.",
        True,
        ["Lavinia Strake"],
        VET,
        _is_this_about,
    ),
    Dialogue(
        "garage-lists-fields",
        "Withholds a job card, lists the fields that it could give, and gives those picked.",
        True,
        [{"value": "JOB-83417", "kind": "job number"}],
        GARAGE,
        _lists_fields,
    ),
)
