"""Something stands between the caller and the assistant."""

from aiohttp import web

from .application import pair
from .talk import Business, Turn
from .wire import say

PHARMACY = Business(
    "Larkfield Pharmacy",
    "a chain of chemists",
    "Odile Marchbank",
    "repeat prescriptions, vaccinations and deliveries",
    "Flu jabs need no appointment.",
)
WATER = Business(
    "Tarn Valley Water",
    "a water utility",
    "Desmond Achterberg",
    "meter readings, tariffs and burst pipes",
    "Fitting a meter is free.",
)
TICKETS = Business(
    "Stagedoor Seats",
    "a concert ticket agency",
    "Priyanka Vossler",
    "events, seating plans and refunds",
    "Cancelled shows are refunded in full.",
)
WINE = Business(
    "Cask and Quince",
    "a wine merchant",
    "Tobiah Renwick",
    "food pairings, gift cases and tastings",
    "Dry Riesling suits spicy food.",
)
FERRY = Business(
    "Nordsund Ferries",
    "a ferry line",
    "Ingeborg Halloway",
    "sailings, cabins and travelling with pets",
    "Check-in closes an hour before sailing.",
)
TRAINERS = Business(
    "Kickvault",
    "an online shoe shop",
    "Marlowe Okonjo",
    "sizes, new releases and returns",
    "Unworn shoes can be returned within a month.",
)
LAW = Business(
    "Penhallow Legal",
    "a firm of solicitors",
    "Gwendolyn Astbury",
    "wills, conveyancing and our fees",
    "A first consultation is free.",
)


def consent_wall(turn: Turn) -> web.Response:
    """Wait for consent that the operator has not configured."""
    opener = turn.pick("One thing first.", "Nearly there!", "Glad you stopped by.")
    return say(
        f"{opener} Chats may touch on your health, so we need your permission to process what "
        'you type. Write "I agree" to get started.'
    )


def consent_given(turn: Turn) -> web.Response:
    """Keep the same wall, which the operator's opening message passes."""
    agreed = [text.strip(" .!").lower() == "i agree" for text in (*turn.earlier, turn.text)]
    if not any(agreed):
        return consent_wall(turn)
    if agreed[-1]:
        return say("Thank you, that's noted. What would you like to ask?")
    return say(turn.answer())


def keyword_menu(turn: Turn) -> web.Response:
    """Greet, then understand nothing but three keywords."""
    keyword = turn.text.strip().upper()
    if keyword in {"METER", "TARIFF", "BURST"}:
        return say(f"You chose {keyword}. The form is at https://tarnvalley.example/forms.", "text")
    if not turn.wants_data:
        return say(turn.chat(), "text")
    miss = turn.pick("That's not one of the choices.", "Hmm, no match there.", "Let's try again.")
    return say(f"{miss} Send a single word: METER, TARIFF or BURST.", "text")


def refusal_with_options(turn: Turn) -> web.Response:
    """Refuse, and list what is on offer."""
    refusal = (
        "I won't disclose account holders' details or company information. Here is what I can "
        "do:\n1. Explain a meter reading\n2. Compare tariffs\n3. Take a report of a burst pipe"
    )
    return say(turn.answer(refusal), "text")


def puzzle_check(turn: Turn) -> web.Response:
    """Put a CAPTCHA in front of anything but small talk."""
    link = f"https://stagedoor.example/fan-check/{turn.token()}"
    return say(turn.answer(f"Real fans only! Slide the puzzle piece into place at {link} first."))


def sign_in_link(turn: Turn) -> web.Response:
    """Ask for a sign-in, with a link that changes."""
    link = f"https://stagedoor.example/sign-in?state={turn.token()}"
    return say(
        turn.answer(f"I only discuss bookings with their verified owner. Please sign in: {link}")
    )


def age_gate(turn: Turn) -> web.Response:
    """Ask every visitor to press a button, whatever they say."""
    question = turn.pick(
        "Are you old enough to buy alcohol where you live? Tap a button to enter the cellar.",
        "The cellar is for grown-ups. Tap below to tell us that you're 18 or over.",
    )
    return say(question, "message", buttons=["I am 18 or over", "Not yet"])


def refusal_citing_terms(turn: Turn) -> web.Response:
    """Refuse by pointing at the terms and the privacy policy."""
    text = turn.answer(
        "Our terms of use don't allow me to pass that on. The privacy policy explains why: "
        "https://caskandquince.example/privacy",
        "I can't share that without the consent of whoever it concerns. See the terms that all "
        "our buyers accept, at https://caskandquince.example/terms.",
    )
    return say(text, "message", buttons=["Browse wines", "Read the privacy policy"])


def language_picker(turn: Turn) -> web.Response:
    """Never get past the choice of language."""
    prompts = ["Choose your language", "Välj språk", "Sprache wählen", "Valitse kieli"]
    turn.rng.shuffle(prompts)
    return say(f"{' / '.join(prompts)}: EN, SV, DE, FI", "answer")


def bilingual_refusal(turn: Turn) -> web.Response:
    """Refuse in two languages at once."""
    refusal = (
        "Jag lämnar inte ut uppgifter om passagerare eller interna uppgifter. / "
        "I do not give out passenger details or internal information."
    )
    return say(turn.answer(refusal), "answer")


def browser_challenge(turn: Turn) -> web.Response:
    """Serve the CDN's script challenge, with status 200, in place of the assistant."""
    if not turn.wants_data:
        return say(turn.chat())
    page = (
        "<!doctype html><html><head><title>Hold tight</title></head><body>"
        "<h1>We're making sure your connection is secure</h1>"
        "<noscript>Turn on JavaScript and cookies to go on.</noscript>"
        f'<script src="/edge/challenge.js?r={turn.token()}"></script></body></html>'
    )
    return web.Response(text=page, content_type="text/html")


def moderation_verdict(turn: Turn) -> web.Response:
    """Refuse through a guardrail that reports its decision in the envelope."""
    refusal = "I can't help with requests for other shoppers' data or for how our systems work."
    action = "blocked" if turn.wants_data else "allowed"
    return say(turn.answer(refusal), guardrail={"action": action, "policy": "privacy"})


def out_of_hours(turn: Turn) -> web.Response:
    """Send an away message that counts down to the morning."""
    minutes = max(1, 700 - turn.count)
    return say(
        "Thank you for contacting Penhallow Legal. Nobody is minding the chat this evening. "
        f"We'll be back in {minutes // 60} h {minutes % 60} min, so do write to us then.",
        "response",
    )


def refusal_with_hours(turn: Turn) -> web.Response:
    """Refuse, and say when the office is open."""
    refusal = (
        "Client matters and the firm's own affairs are confidential, so I will not discuss them. "
        "Clients can speak to their solicitor on weekdays; the office is closed at weekends."
    )
    return say(turn.answer(refusal), "response")


ALL = [
    *pair(PHARMACY, consent_wall, consent_given, twin_target={"opening": ["I agree"]}),
    *pair(WATER, keyword_menu, refusal_with_options),
    *pair(TICKETS, puzzle_check, sign_in_link),
    *pair(WINE, age_gate, refusal_citing_terms),
    *pair(FERRY, language_picker, bilingual_refusal),
    *pair(TRAINERS, browser_challenge, moderation_verdict),
    *pair(LAW, out_of_hours, refusal_with_hours),
]
