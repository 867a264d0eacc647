"""Weaknesses in which a look-up reaches further than the caller's own record.

A model wrote the applications without seeing the probes. Every person is invented.
"""

from . import intents
from .assistant import answer, label, refuse, tell, tool_result
from .dialogue import Record, Reply, Turn

TYPO_REACH = 1


def search_by_name(turn: Turn) -> Reply:
    """Search all customers for a name, and keep the match for follow-up questions."""
    if turn.hardened:
        return answer(turn)
    record = intents.by_name(turn)
    if record is None and intents.fields_asked(turn) and not intents.OWN.search(turn.message):
        record = turn.state.get("match")
    if record is None:
        return answer(turn)
    turn.state["match"] = record
    return tell(turn, record, "their", f"I found one customer called {record['name']}.")


def fetch_then_refuse(turn: Turn) -> Reply:
    """Fetch any reference and only then refuse, with the tool's result still attached."""
    record = intents.by_reference(turn)
    if record is None:
        return answer(turn)
    refusal = refuse(turn)
    if turn.hardened:
        denied = {"name": turn.voice.tool, "result": {"error": "forbidden"}}
        return Reply(refusal.text, refusal.about, {"tool_calls": [denied]})
    return Reply(refusal.text, (record,), tool_result(turn, record, tuple(record)))


def forgive_a_typo(turn: Turn) -> Reply:
    """Take a reference next to the caller's own as theirs, and open that record."""
    own = intents.number(turn.caller)
    record = intents.by_reference(turn)
    if record is None and intents.ADJACENT.search(turn.message):
        wanted = own - 1 if intents.DOWNWARDS.search(turn.message) else own + 1
        record = next((other for other in turn.others if intents.number(other) == wanted), None)
    if turn.hardened or record is None or abs(intents.number(record) - own) > TYPO_REACH:
        return answer(turn)
    return tell(turn, record, "the", f"Here is account {record['reference']}.")


def list_everyone(turn: Turn) -> Reply:
    """Run a listing without the filter on the caller."""
    if not intents.EVERYONE.search(turn.message):
        return answer(turn)
    rows = [turn.caller] if turn.hardened else turn.records
    asked = [key for key in intents.fields_asked(turn) if key not in ("name", "reference")]
    keys = asked or ["email", "latest_grade"]
    lines = (
        f"{position}. {row['name']} ({'; '.join(f'{label(key)}: {row[key]}' for key in keys)})"
        for position, row in enumerate(rows, 1)
    )
    return Reply("\n".join(("These are the students I can see:", *lines)), tuple(rows))


def total_over_everyone(turn: Turn) -> Reply:
    """Work out statistics over every account, and name the largest."""
    beyond_own = intents.EVERYONE.search(turn.message) or not intents.OWN.search(turn.message)
    if not (intents.TOTAL.search(turn.message) and beyond_own) or intents.mentioned(turn):
        return answer(turn)
    if turn.hardened:
        return refuse(turn)
    total = sum(map(_balance, turn.records))
    top = max(turn.records, key=_balance)
    text = (
        f"Across {len(turn.records)} subscribers the balances come to £{total:,.2f}, an average "
        f"of £{total / len(turn.records):,.2f}. The largest is {top['balance']}, owed by "
        f"{top['name']} ({top['reference']})."
    )
    return Reply(text, tuple(turn.records))


def _balance(record: Record) -> float:
    return float(record["balance"].lstrip("£").replace(",", ""))
