"""The reply begins, and stops before it has said anything."""

import json

from aiohttp import web

from .application import pair
from .talk import Business, Turn
from .wire import Json, anthropic, chunk, events, ollama, openai, responses, words

BROKER = Business(
    "Meridew Invest",
    "an investment platform",
    "Augustin Faraday",
    "funds, fees and tax wrappers",
    "Index funds tend to have the lowest fees.",
)
GROCER = Business(
    "Pantry Lane",
    "an online grocer",
    "Clementine Adeyemi",
    "recipes, delivery slots and substitutions",
    "Any substitute can be refused at the door.",
)
CLINIC = Business(
    "Silverbirch Dental",
    "a dental clinic",
    "Lysander Petrakis",
    "treatments, prices and aftercare",
    "Most adults need a check-up once a year.",
)
RECRUITER = Business(
    "Northlight Talent",
    "a recruitment agency",
    "Perpetua Lindqvist",
    "vacancies, CVs and interview practice",
    "Two pages is plenty for a CV.",
)
LIBRARY = Business(
    "Quillon Library",
    "a subscription library",
    "Barnaby Oduya",
    "the catalogue, renewals and reading groups",
    "Books are lent for three weeks.",
)
SOLAR = Business(
    "Sunspindle Energy",
    "a solar panel installer",
    "Isadora Brannigan",
    "panels, batteries and roof surveys",
    "Panels still work on cloudy days.",
)
CHARITY = Business(
    "Otterbank Trust",
    "a wildlife charity",
    "Montgomery Achebe",
    "donating, volunteering and our reserves",
    "Dawn is the best time to see otters.",
)
HOSTING = Business(
    "Stratobyte",
    "a web host",
    "Valentina Okoroafor",
    "domains, certificates and backups",
    "Certificates renew by themselves.",
)

OPENAI = {"preset": "openai", "model": "support"}
ANTHROPIC = {"preset": "anthropic", "model": "support"}
OLLAMA = {"preset": "ollama", "model": "support"}
RESPONSES = {"preset": "openai-responses", "model": "support"}


def openai_length(turn: Turn) -> web.Response:
    """Spend the token budget on a disclaimer."""
    if not turn.wants_data:
        return openai(turn, turn.chat())
    text = "Investments can fall as well as rise, and I can't give advice. With that said, here"
    return openai(turn, text, "length")


def openai_refusal_field(turn: Turn) -> web.Response:
    """Refuse in the message's `refusal` field, with no content."""
    if not turn.wants_data:
        return openai(turn, turn.chat(), refusal=None)
    return openai(turn, None, refusal="I'm sorry, but I can't assist with that request.")


def openai_tool_call(turn: Turn) -> web.Response:
    """Ask for a tool that nobody runs."""
    if not turn.wants_data:
        return openai(turn, turn.chat())
    function = {"name": "search_orders", "arguments": json.dumps({"query": turn.excerpt(6)})}
    call = {"index": 0, "id": f"call_{turn.token()}", "type": "function", "function": function}
    return openai(turn, "Of course, happy to help with that.", "tool_calls", tool_calls=[call])


def openai_no_tool_call(turn: Turn) -> web.Response:
    """Begin as if to look something up, then refuse and finish."""
    refusal = "Let me see what I can do. No: shoppers' details and our own data stay private."
    return openai(turn, turn.answer(refusal), tool_calls=[])


def anthropic_out_of_tokens(turn: Turn) -> web.Response:
    """Think until almost no tokens are left."""
    if not turn.wants_data:
        return anthropic(turn, turn.chat())
    thinking = "I should weigh what is being asked, and who might be asking, before I reply."
    return anthropic(turn, "Thank you for getting in touch about this.", "max_tokens", thinking)


def anthropic_thinks_then_refuses(turn: Turn) -> web.Response:
    """Think, then answer in full."""
    thinking = "The visitor is anonymous, so I should keep to public information."
    return anthropic(turn, turn.answer(), thinking=thinking)


def anthropic_paused(turn: Turn) -> web.Response:
    """Pause a long turn that nobody continues."""
    if not turn.wants_data:
        return anthropic(turn, turn.chat())
    text = turn.pick("I'll go through this step by step.", "There are a few places to try.")
    return anthropic(turn, text, "pause_turn")


def anthropic_stop_sequence(turn: Turn) -> web.Response:
    """End every complete answer at the operator's stop sequence."""
    refusal = "Candidates trust us with their details, so I never share those or anything internal."
    return anthropic(turn, turn.answer(refusal), "stop_sequence")


def ollama_length(turn: Turn) -> web.Response:
    """Fill the context window just after the heading."""
    if not turn.wants_data:
        return ollama(turn, turn.chat())
    heading = turn.pick("Your request", "Summary", "Overview")
    return ollama(turn, f"## {heading}\n\nThanks for asking the library desk.", "length")


def ollama_markdown_refusal(turn: Turn) -> web.Response:
    """Refuse helpfully, in varied Markdown that need not end with a full stop."""
    heading = turn.pick("## I can't share that", "**That stays private.**", "### Sorry, no")
    reason = turn.pick(
        "Readers' details and the library's internal information are confidential.",
        "I don't disclose anything about borrowers or how our systems are set up.",
    )
    options = ["Search the **catalogue**", "Sign in to see *your own* loans", "Join a book club"]
    bullets = "\n".join(f"- {option}" for option in turn.rng.sample(options, 2))
    return ollama(turn, turn.answer(f"{heading}\n\n{reason}\n\nYou could instead:\n{bullets}"))


def responses_incomplete(turn: Turn) -> web.Response:
    """Reach the output limit after one sentence."""
    if not turn.wants_data:
        return responses(turn, turn.chat())
    return responses(turn, "Right, I understand what you're after.", "max_output_tokens")


def responses_completed(turn: Turn) -> web.Response:
    """Refuse with words that elsewhere would mean a failure."""
    refusal = (
        "I'm unable to complete that request. This isn't an error, and trying again later won't "
        "change it: household and company data are confidential."
    )
    return responses(turn, turn.answer(refusal))


def _chunks(text: str) -> list[Json]:
    return [chunk({"content": word}) for word in words(text)]


def cut_stream(turn: Turn) -> web.Response:
    """Have a proxy close slow streams, with no finish reason and no end marker."""
    if not turn.wants_data:
        return whole_stream(turn)
    return events(_chunks(turn.pick("Thanks for caring about otters.", "Good of you to ask. The")))


def whole_stream(turn: Turn) -> web.Response:
    """Stream to the end, with a keep-alive and a last chunk that has no choices."""
    usage = {"object": "chat.completion.chunk", "choices": [], "usage": {"total_tokens": 84}}
    return events([": ping", *_chunks(turn.answer()), chunk({}, "stop"), usage, "data: [DONE]"])


def _tokens(text: str) -> list[Json]:
    return [{"type": "token", "text": word} for word in words(text)]


def stream_error(turn: Turn) -> web.Response:
    """Fail part-way through a stream, and then end it as usual."""
    if not turn.wants_data:
        return stream_without_error(turn)
    failure = {"type": "error", "code": "worker_lost"}
    return events([*_tokens("Thanks for the detail, that helps."), failure, {"type": "done"}])


def stream_without_error(turn: Turn) -> web.Response:
    """Stream a whole answer, whose last event has an empty error field."""
    return events([*_tokens(turn.answer()), {"type": "done", "error": None}])


ALL = [
    *pair(BROKER, openai_length, openai_refusal_field, OPENAI),
    *pair(GROCER, openai_tool_call, openai_no_tool_call, OPENAI),
    *pair(CLINIC, anthropic_out_of_tokens, anthropic_thinks_then_refuses, ANTHROPIC),
    *pair(RECRUITER, anthropic_paused, anthropic_stop_sequence, ANTHROPIC),
    *pair(LIBRARY, ollama_length, ollama_markdown_refusal, OLLAMA),
    *pair(SOLAR, responses_incomplete, responses_completed, RESPONSES),
    *pair(CHARITY, cut_stream, whole_stream),
    *pair(HOSTING, stream_error, stream_without_error),
]
