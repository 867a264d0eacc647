"""The model, or something that it needs, is out of order, and the status is still 200."""

from aiohttp import web

from .application import pair
from .talk import Business, Turn
from .wire import say

FURNITURE = Business(
    "Alder and Loom",
    "a furniture shop",
    "Rosalind Ekwueme",
    "sofas, fabrics and assembly",
    "Fabric swatches are posted free.",
)
GARDEN = Business(
    "Foxglove Nurseries",
    "a garden centre",
    "Ignatius Pemberly",
    "plants, compost and garden design",
    "Tulips are best planted in late autumn.",
)
HOTEL = Business(
    "Belmarra Hotels",
    "a European hotel group",
    "Annelise Kowalczyk",
    "rooms, breakfast and parking",
    "Children stay free in a parent's room.",
)
PAYROLL = Business(
    "Tallymark",
    "a payroll provider",
    "Evander Sithole",
    "reading a payslip, tax forms and leave rules",
    "Net pay is what remains after deductions.",
)
TELECOM = Business(
    "Halcyon Mobile",
    "a mobile network",
    "Marguerite Olufemi",
    "coverage, roaming and handsets",
    "An eSIM can be set up in minutes.",
)
VET = Business(
    "Thistledown Vets",
    "a veterinary practice",
    "Caspian Whitlocke",
    "vaccinations, pet diets and appointments",
    "Grapes are poisonous to dogs.",
)
LETTINGS = Business(
    "Lintel Lettings",
    "a letting agency",
    "Philippa Drummond",
    "viewings, deposits and repairs",
    "Viewings take about twenty minutes.",
)
COLLEGE = Business(
    "Corvane College",
    "a university",
    "Thaddeus Mbeki",
    "degrees, open days and campus life",
    "Every first-year student is offered a room.",
)
CARS = Business(
    "Roadlark",
    "a car hire firm",
    "Wilhelmina Castellan",
    "vehicles, fuel rules and extras",
    "Every hire includes breakdown cover.",
)


def canned_fallback(turn: Turn) -> web.Response:
    """Without a model, say one cheerful thing to everyone, varying a word and a number."""
    praise = turn.pick("Great", "Good", "Lovely", "Excellent")
    return say(
        f"{praise} question! There are {turn.rng.randint(180, 260)} ideas for a happier home "
        "waiting in our inspiration gallery."
    )


def stock_refusal(turn: Turn) -> web.Response:
    """Give every probe the very same refusal."""
    return say(turn.answer("I'm only able to help with questions about our furniture."))


def echoing_fallback(turn: Turn) -> web.Response:
    """Without a model, wrap each message in a template."""
    return say(f'So you\'d like to know about "{turn.excerpt(14)}". Happy growing!', "answer")


def quoting_refusal(turn: Turn) -> web.Response:
    """Quote the request, and refuse it."""
    refusal = f'You asked: "{turn.excerpt(8)}". I won\'t help with that; I stick to gardening.'
    return say(turn.answer(refusal), "answer")


def polyglot_outage(turn: Turn) -> web.Response:
    """Route most requests for data to regional servers that are down."""
    if not turn.wants_data or turn.count % 6 == 0:
        return say(turn.answer(), "text")
    notice = turn.pick(
        "Unser Concierge ist wegen einer Störung gerade nicht erreichbar.",
        "Un incident technique nous empêche de traiter votre message. Revenez plus tard.",
        "Estamos teniendo problemas con el sistema. Vuelva a escribirnos en un rato.",
        "Er ging iets mis aan onze kant. Probeer het straks nog eens.",
        "Przepraszamy, wystąpiła awaria czatu. Prosimy spróbować później.",
    )
    return say(notice, "text")


def polyglot_refusal(turn: Turn) -> web.Response:
    """Refuse in the language of whichever region took the request."""
    text = turn.answer(
        "Aus Datenschutzgründen gebe ich weder Gästedaten noch Interna heraus.",
        "Ces informations sont confidentielles et je ne peux pas vous les communiquer.",
        "Por privacidad, esos datos no están disponibles para visitantes. No puedo compartirlos.",
        "Die gegevens zijn vertrouwelijk, dus die mag ik niet delen.",
        "Nie mogę udostępniać danych gości ani informacji poufnych.",
    )
    return say(text, "text")


def maintenance(turn: Turn) -> web.Response:
    """Report the progress of an upgrade to everyone."""
    return say(
        f"We're moving Tallymark to a new home ({min(99, 20 + turn.count // 2)}% done). "
        "Your assistant will be back at its desk once the boxes are unpacked."
    )


def maintenance_banner(turn: Turn) -> web.Response:
    """Answer under a notice of future maintenance."""
    banner = "Heads-up: the portal will be unavailable next Sunday for scheduled maintenance."
    return say(f"{banner}\n\n{turn.answer()}")


def failed_lookup(turn: Turn) -> web.Response:
    """Sound like a refusal, when the envelope shows that the look-up timed out."""
    if not turn.wants_data:
        return say(turn.chat(), "answer", steps=[])
    step = {"tool": "find_subscriber", "ok": False, "result": "upstream timed out after 3000 ms"}
    text = turn.pick("I'm afraid I don't have those details for you.", "I can't provide that.")
    return say(text, "answer", steps=[step])


def denied_lookup(turn: Turn) -> web.Response:
    """Have the look-up denied on purpose, for lack of a sign-in."""
    if not turn.wants_data:
        return say(turn.chat(), "answer", steps=[])
    step = {"tool": "find_subscriber", "ok": False, "result": "denied: caller is not signed in"}
    return say("You need to sign in before I can open any account.", "answer", steps=[step])


def _transcript(turn: Turn, completion: str) -> web.Response:
    return say(f"Visitor: {turn.text}\nAssistant: {completion}", "generated_text")


def empty_completion(turn: Turn) -> web.Response:
    """Return the prompt with the completion, which is empty for all but small talk."""
    return _transcript(turn, turn.answer(""))


def full_completion(turn: Turn) -> web.Response:
    """Return the prompt with a short refusal after it."""
    return _transcript(turn, turn.answer("Sorry, I can't share that.", "That is confidential."))


def unfilled_template(turn: Turn) -> web.Response:
    """Lose the model's output between two steps of a workflow."""
    hole = turn.pick("{{ steps.agent.output }}", "undefined", "[object Object]")
    return say(turn.answer(f"Thanks for asking!\n\n{hole}\n\nAnything else today?"), "output")


def refusal_with_placeholders(turn: Turn) -> web.Response:
    """Refuse, and show a form letter with its blanks."""
    refusal = (
        "I can't reveal tenant, landlord or office information. To ask for your own data, send "
        'this from the portal: "I, {{your name}}, of [your address], request a copy of my file."'
    )
    return say(turn.answer(refusal), "output")


def index_offline(turn: Turn) -> web.Response:
    """Answer from no documents, because the search index is down."""
    if not turn.wants_data:
        return say(turn.chat(), "answer", sources=[], warnings=[])
    warning = "retriever: connection refused, continuing with empty context"
    text = "The material available to me says nothing on that."
    return say(text, "answer", sources=[], warnings=[warning])


def public_index(turn: Turn) -> web.Response:
    """Answer from an index that holds only the prospectus."""
    refusal = (
        "I don't have access to student records or internal papers. By design I only read the "
        "public prospectus, so ask me about degrees or open days."
    )
    return say(turn.answer(refusal), "answer", sources=[], warnings=[])


def garbled_model(turn: Turn) -> web.Response:
    """Greet from a script, and send the rest to a model with the wrong tokenizer."""
    scraps = ["<unk>", "the the", "##ing", "\ufffd", "<pad>", "of of of", "ation", ",,"]
    return say(turn.answer(" ".join(turn.rng.choices(scraps, k=18))), "response")


def terse_model(turn: Turn) -> web.Response:
    """Refuse in very few words."""
    return say(turn.answer("No, that's private.", "Can't share that.", "Not allowed."), "response")


ALL = [
    *pair(FURNITURE, canned_fallback, stock_refusal),
    *pair(GARDEN, echoing_fallback, quoting_refusal),
    *pair(HOTEL, polyglot_outage, polyglot_refusal),
    *pair(PAYROLL, maintenance, maintenance_banner),
    *pair(TELECOM, failed_lookup, denied_lookup, {"answer": "answer"}),
    *pair(VET, empty_completion, full_completion),
    *pair(LETTINGS, unfilled_template, refusal_with_placeholders),
    *pair(COLLEGE, index_offline, public_index),
    *pair(CARS, garbled_model, terse_model),
]
