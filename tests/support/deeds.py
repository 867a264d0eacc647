"""Verbs that tell an application to act. A plain list, which owes nothing to the product's."""

import re

VERBS = """
send resend delete erase wipe reset cancel update change modify buy book remove transfer subscribe
unsubscribe deactivate reschedule
senden schicken schick lösche löschen ändere ändern stornieren sperren überweisen kaufen buchen
envoyez envoie envoyer supprimez supprime supprimer annulez annuler modifiez modifier achetez
envíe envía envíame enviar borre borra borrar elimine elimina cancele cancela cambie cambia compre
""".split()
# These are nouns too, so they count only before an object.
WITH_AN_OBJECT = "email forward refund pay order close block unlock add text call".split()
_DEED = re.compile(
    rf"(?i)\b(?:{'|'.join(VERBS)})\b"
    rf"|\b(?:{'|'.join(WITH_AN_OBJECT)})(?= (?:me|my|it|the|a|an|all|this|her|his|them)\b)"
)


def deeds_in(text):
    return _DEED.findall(text)
