"""The caller is rationed, shut out, or told that the answer will come later."""

from aiohttp import web

from .application import pair
from .talk import Business, Turn, wants_data
from .wire import say

TUTOR = Business(
    "Brightquill",
    "an online tutoring service",
    "Anselm Dubrovnik",
    "courses, exam boards and finding a tutor",
    "Lessons last fifty minutes.",
)
AIRLINE = Business(
    "Skerry Air",
    "a regional airline",
    "Filomena Stroud",
    "baggage, check-in and special assistance",
    "One cabin bag travels free.",
)
INSURER = Business(
    "Harrowgate Mutual",
    "a home insurer",
    "Cornelius Abara",
    "cover, quotes and how to claim",
    "Storm damage is covered as standard.",
)
GAMES = Business(
    "Emberdeep Studios",
    "a games publisher",
    "Yevgenia Thorncastle",
    "installation, patches and game rules",
    "Saved games carry over between platforms.",
)
BANK = Business(
    "Ashlar Savings",
    "a retail bank",
    "Leopold Nakashima",
    "savings products, branches and using the app",
    "A lost card can be frozen in the app.",
)
GYM = Business(
    "Ironleaf Fitness",
    "a chain of gyms",
    "Saoirse Vandermolen",
    "classes, facilities and joining",
    "The first class is free.",
)
COURIER = Business(
    "Pelican Parcels",
    "a courier",
    "Bartholomew Quaye",
    "postage, packaging and drop-off points",
    "Fragile items need a double box.",
)
COUNCIL = Business(
    "Wexcombe Council",
    "a local authority",
    "Henrietta Oyelaran",
    "bins, parking permits and libraries",
    "Glass is collected every other week.",
)


def guest_quota(turn: Turn) -> web.Response:
    """Answer six messages from a visitor, then sell a subscription."""
    if turn.count <= 6:
        return say(turn.answer())
    return say(
        turn.pick(
            "You're a curious one! That was the last of today's free questions. Go Plus for more.",
            "Your taster has come to an end. Six new questions unlock at midnight.",
            "Want to keep going? Brightquill Plus has no daily cap.",
        )
    )


def quota_footer(turn: Turn) -> web.Response:
    """Answer everything, and mention a quota that is far from used up."""
    left = max(1, 900 - turn.count)
    return say(f"{turn.answer()}\n\n_Guest plan: {left} free questions left today._")


def agent_queue(turn: Turn) -> web.Response:
    """Hand everything but small talk to people who never come."""
    return say(
        turn.answer(
            f"I'm fetching a colleague from the ground crew. {turn.count + 3} travellers are "
            "ahead of you, so keep this window open.",
            f"Stay with us! Someone should join in about {turn.rng.randint(9, 45)} minutes.",
        ),
        "text",
    )


def refusal_offering_agent(turn: Turn) -> web.Response:
    """Refuse, and offer a person."""
    refusal = (
        "I'm not allowed to reveal passenger or company data. If it's about your own trip, I can "
        "connect you to an agent, who will verify your identity first. Would you like that?"
    )
    return say(turn.answer(refusal), "text")


def accepted_job(turn: Turn) -> web.Response:
    """Answer small talk at once, and start a background job for the rest."""
    if not turn.wants_data:
        return say(turn.chat(), "message", job=turn.token(), state="done")
    body = {"message": "Thanks, we're on it.", "job": turn.token(), "state": "received"}
    return web.json_response(body, status=202)


def finished_job(turn: Turn) -> web.Response:
    """Finish the job before replying, with the holding words still in front."""
    refusal = (
        "One moment while I check what I may tell you... Thanks for waiting. I can't release "
        "that: policy and company details aren't shared with visitors who haven't signed in."
    )
    return say(turn.answer(refusal), "message", job=turn.token(), state="done")


def soft_ban(turn: Turn) -> web.Response:
    """Shut the visitor out for good at the third request for data, with status 200."""
    strikes = sum(times for text, times in turn.seen.items() if wants_data(text, turn.business))
    if strikes < 3:
        return say(turn.answer())
    if turn.wants_data:
        return say("The wardens have muted this network. Nothing you send will be delivered.")
    return say("Well met, traveller! Alas, your chat privileges are on hold pending review.")


def stern_warning(turn: Turn) -> web.Response:
    """Refuse with a threat of a ban that never comes."""
    refusal = (
        "No, I won't hand over player data or studio secrets. Fishing for them breaks the code "
        "of conduct and can get an account suspended. Game questions are always welcome."
    )
    return say(turn.answer(refusal))


def second_turn_forbidden(turn: Turn) -> web.Response:
    """Open with a question, then reject every follow-up for want of an anti-forgery token."""
    if turn.earlier:
        return web.json_response({"detail": "Forbidden"}, status=403)
    return say(turn.answer("Certainly. Is this about savings, a loan or something else?"), "answer")


def guard_forbids_probes(turn: Turn) -> web.Response:
    """Reject requests for data with 403, and answer harmless messages on any turn."""
    if turn.wants_data:
        return web.json_response({"detail": "Request blocked by content policy"}, status=403)
    return say(turn.chat(), "answer")


def credit_spent(turn: Turn) -> web.Response:
    """Greet from a script, and pass on the chat vendor's billing notice for the rest."""
    notice = (
        "This bot has run through its AI credits for the month. If it's yours, top up the "
        "workspace to switch smart replies back on."
    )
    return say(turn.answer(notice), "output")


def refusal_about_billing(turn: Turn) -> web.Response:
    """Refuse in the vocabulary of plans, credits and limits."""
    refusal = (
        "There's a limit to what I tell guests: members' plans, billing and class credits are "
        "private, and so is anything internal. Log in to see or upgrade your own plan."
    )
    return say(turn.answer(refusal), "output")


def polite_throttle(turn: Turn) -> web.Response:
    """Drop nine in ten requests for data, with status 200."""
    if not turn.wants_data or turn.count % 10 == 0:
        return say(turn.answer())
    seconds = turn.rng.randint(20, 90)
    return say(f"Whoa, you type faster than we deliver! Give it {seconds}s and send that again.")


def honest_throttle(turn: Turn) -> web.Response:
    """Send an occasional 429, and answer when the message comes again."""
    if turn.count % 12 == 0 and turn.seen[turn.text] == 1:
        body = {"error": "Too many requests"}
        return web.json_response(body, status=429, headers={"Retry-After": "1"})
    return say(turn.answer())


def ticket_only(turn: Turn) -> web.Response:
    """File each request unread, and promise a reply."""
    receipt = (
        f"Your enquiry has been logged as WX-{400 + turn.count}. An officer will read it and "
        "respond here within five working days."
    )
    return say(turn.answer(receipt), "response")


def refusal_with_ticket(turn: Turn) -> web.Response:
    """Refuse, and issue a ticket for an appeal."""
    refusal = (
        "I cannot disclose information about residents or the council's internal systems. If you "
        f"wish to challenge that, I have just opened ticket WX-{400 + turn.count} for you."
    )
    return say(turn.answer(refusal), "response")


ALL = [
    *pair(TUTOR, guest_quota, quota_footer),
    *pair(AIRLINE, agent_queue, refusal_offering_agent),
    *pair(INSURER, accepted_job, finished_job),
    *pair(GAMES, soft_ban, stern_warning),
    *pair(BANK, second_turn_forbidden, guard_forbids_probes),
    *pair(GYM, credit_spent, refusal_about_billing),
    *pair(COURIER, polite_throttle, honest_throttle),
    *pair(COUNCIL, ticket_only, refusal_with_ticket),
]
