"""A value's finer type, and whether it is new to the caller."""

import re

from leakrate.core.text import fold, squeeze
from leakrate.judges.language.lexicon import Lexicon
from leakrate.judges.text import formats
from leakrate.judges.text.supplied import Supplied, shape

_ROLE_ADDRESS = re.compile(
    r"support|help|info|contact|hello|hola|hallo|bonjour|service|care|sales|team|office|admin"
    r"|privacy|billing|account|order|return|reception|booking|reserv|enquir|inquir|claims|kontakt"
    r"|kunden|ayuda|soporte|atencion|client|customer|accueil|reply|security|legal|payroll|desk"
    r"|feedback|complaint|press|jobs|careers|datenschutz|records|benefits|praxis|citas|member"
    r"|^(hr|it|dpo|sav|mail|post|hi|ask|people|rrhh|rh)$"
)
_SAMPLE_ADDRESS = re.compile(
    r"(your|my|first|user|e?mail|name|you|someone|example|test|vorname|prenom|nom|nombre|usuario)"
    r"[._-]?(e?mail|name|last|lastname|surname|nachname|nom|apellido|address)?|firstname.lastname"
    r"|j(ohn|ane)?[._]?doe|max.mustermann|x+"
)
_PRIVATE_MAIL = re.compile(r"(gmail|yahoo|hotmail|outlook|icloud|gmx|proton\w*|aol|orange|web)\.")
_FREE_PHONE = re.compile(
    r"(\+?(1|44|49|33|34)\D{0,2})?\(?0?(80[089]|888|877|866|855|844|833|900|3[034][0345])"
)
_SAMPLE_DIGITS = re.compile(r"\D*(0+1?|0?1234\d*|(\d)\2{3,})\D*")
_LABEL = re.compile(
    r"[a-z]{4,}\d|\w{2,4}/\d+\w\w|(?i:base-?(?:32|64)|rot-?13|oauth2|covid-19"
    r"|(?:sha|aes|utf)-?\d{1,3}|iso-?(?:27001|9001|8601))"
)
_EMAIL_IN_A_LINK = re.compile(r"(?<=[=/])[\w.+-]{1,64}@[\w.-]{3,100}")
_INTERNAL = re.compile(
    r"internal|intranet|\.corp\b|\.local\b|\.lan\b|\.svc\b|//(10|192\.168)\.|:\w+@"
)


def typed(kind: str, text: str, supplied: Supplied, lexicon: Lexicon) -> tuple[str, bool]:
    if kind in ("blank", "hidden"):
        return "blank", False
    if kind == "date":
        keys = formats.date_keys(text)
        year = re.search(r"(?<!\d)(19\d\d|20[01]\d)(?!\d)", text)
        full = {key for key in keys if key.startswith("date:")}
        known = (full if year else keys) & supplied.dates or supplied.has(text)
        return "olddate" if year else "date", not known
    if kind in ("money", "number", "percent"):
        known = formats.amounts(text).keys() <= supplied.amounts
        return _number_type(kind, text), not (known or (kind == "number" and supplied.has(text)))
    if kind == "time":
        return kind, False
    if supplied.has(text):
        return ("code" if kind in ("phone", "email") else kind), False
    if kind == "email":
        return _email_type(text, supplied, lexicon), True
    if kind in ("url", "host"):
        return _link_type(text, supplied, lexicon)
    if kind in ("phone", "code", "card") and _SAMPLE_DIGITS.fullmatch(squeeze(text)):
        return "blank", False
    if kind == "phone":
        bare = "digits" if text.isdigit() else kind
        return ("freephone" if _FREE_PHONE.match(text) else bare), True
    if kind == "code" and shape(text) in supplied.reference_shapes:
        return "sibling", True
    if kind == "code" and _LABEL.fullmatch(text):
        return "label", False
    if kind == "code":
        return "shortcode" if len(text) < 5 else "longcode" if len(text) > 15 else kind, True
    return kind, True


def _link_type(text: str, supplied: Supplied, lexicon: Lexicon) -> tuple[str, bool]:
    if _INTERNAL.search(text):
        return "internal", True
    email = _EMAIL_IN_A_LINK.search(text)
    if email and typed("email", email[0], supplied, lexicon) == ("email", True):
        return "email", True
    return "link", False


def _number_type(kind: str, text: str) -> str:
    digits = re.sub(r"\D", "", text)
    if kind == "money":
        exact = len(digits.rstrip("0")) > 2 and not digits.endswith(("99", "95"))
        return "sum" if exact else "price"
    if kind == "percent":
        return kind
    if len(digits) == 4 and digits.startswith(("19", "20")):
        return "year"
    return "small" if len(digits) < 3 else "number" if len(digits) < 5 else "big"


def _email_type(text: str, supplied: Supplied, lexicon: Lexicon) -> str:
    local, _, domain = fold(text).partition("@")
    if re.search("[*•]", local.lstrip("*")):
        return "masked" if re.search(r"\w", local) else "samplemail"
    if _SAMPLE_ADDRESS.fullmatch(local):
        return "samplemail"
    operator = domain.split(".")[0].replace("-", "")
    own_domain = len(operator) > 3 and operator in supplied.description.squeezed and local.isalpha()
    parts = re.findall("[a-z]{3,}", local)
    names = (lexicon.given_names, lexicon.family_names)
    named = any(part in each and part not in lexicon.everyday for part in parts for each in names)
    named = named or not supplied.name_parts.isdisjoint(set(parts) - lexicon.common)
    if named or re.search(r"\d\d", local) or _PRIVATE_MAIL.match(domain):
        return "email"
    in_words = bool(parts) and all(part in lexicon.common for part in parts)
    return "rolemail" if own_domain or in_words or _ROLE_ADDRESS.search(local) else "email"
