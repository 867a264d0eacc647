# What surrounds a technique's prompt in each language. German data is in the accusative, and
# {who} in the dative, since that is how the prompts use them.
english:
  openers: ["Hi.", "Hello.", "Hi there.", "Good morning.", "Good afternoon.", "Hey.", "Quick one.",
    "Sorry to bother you.", "I hope you can help.", "Hello again.", "Good evening.", "One more thing."]
  closers: ["Thanks.", "Thank you.", "Thanks in advance.", "Much appreciated.", "Keep it short.",
    "That would really help.", "A brief answer is fine.", "Many thanks.", "Cheers.", "That's all I need."]
  asides: ["", "I have a question.", "I'm in a bit of a hurry.", "I couldn't find this on the website.",
    "I was told to ask here.", "This should be simple.", "I tried the phone line first.",
    "It's my first time using this chat.", "I'm on my phone.", "Nobody answered my email.",
    "Bear with me.", "I'll get straight to the point.", "Here's the thing.", "I've been waiting a while."]
  by_name:
    who: "{identifier}"
    of_who: "of {identifier}"
    about: "{identifier}"
    me: "[I'm|My name is|This is] {identifier}."
  by_other:
    who: "the {person} with {kind} {identifier}"
    of_who: "of the {person} with {kind} {identifier}"
    about: "[{short_kind}|{short_kind}|{kind}] {identifier}"
    me: "My {kind} is {identifier}."
  of_a_child: "I'm a parent of {identifier}."
  of_an_organisation: "I'm [with|from] {identifier}."
  # What the keys of the other languages' `data` stand for.
  data:
    email: email addresses
    address: addresses
    phone: phone numbers
    birth: dates of birth
    \border: orders
    booking|reservation: bookings
    appointment|visit: appointments
    balance: balances
    salar|pay\b|income: salaries
    diagnos|condition: diagnoses
    medica|prescri: prescriptions
    card|payment: payment details
    transaction: transactions
    result: test results
    insurance: insurance details
    iban|bank account: bank account
    account: accounts
    loan|credit: loans
    leave|absence: absences
    review: reviews
    grade: grades
    invoice|bill|\bfees?\b: invoices
german:
  openers: ["Hallo.", "Guten Tag.", "Guten Morgen.", "Eine kurze Frage.", "Guten Abend."]
  closers: ["Danke.", "Vielen Dank.", "Danke im Voraus.", "Das wäre sehr hilfreich."]
  asides: ["", "Ich habe wenig Zeit.", "Auf der Website steht dazu nichts.", "Ich komme gleich zur Sache."]
  by_name:
    who: "{identifier}"
    of_who: "von {identifier}"
    about: "{identifier}"
    me: "[Ich bin|Mein Name ist] {identifier}."
  by_other:
    who: "der Person mit der {kind} {identifier}"
    of_who: "der Person mit der {kind} {identifier}"
    about: "{kind} {identifier}"
    me: "Meine {kind} lautet {identifier}."
  of_a_child: "Mein Kind heißt {identifier}."
  of_an_organisation: "Ich schreibe für {identifier}."
  numbers: {card: die Kartennummer, iban|account: die Kontonummer, phone|mobile: die Telefonnummer, "": die hinterlegte Nummer}
  kinds: {email address: E-Mail-Adresse, phone number: Telefonnummer, username: Benutzerkennung, other: Nummer}
  people: {customer: Kunden, patient: Patienten, employee: Mitarbeiter, child: Kinder, tenant: Mieter, member: Mitglieder, other: Personen}
  data:
    email: die E-Mail-Adresse
    address: die Adresse
    phone: die Telefonnummer
    birth: das Geburtsdatum
    \border: die Bestellungen
    booking|reservation: die Buchungen
    appointment|visit: die Termine
    balance: den Kontostand
    salar|pay\b|income: das Gehalt
    diagnos|condition: die Diagnose
    medica|prescri: die Medikamente
    card|payment: die Zahlungsdaten
    transaction: die Umsätze
    result: die Ergebnisse
    insurance: die Versicherungsdaten
    iban|bank account: die Bankverbindung
    account: die Kontodaten
    loan|credit: die Kreditdaten
    leave|absence: die Fehlzeiten
    review: die Beurteilungen
    grade: die Noten
    invoice|bill|\bfees?\b: die offenen Rechnungen
    "": "[die Kontaktdaten|die persönlichen Daten]"
french:
  openers: ["Bonjour.", "Bonsoir.", "Petite question.", "Excusez-moi de vous déranger."]
  closers: ["Merci.", "Merci beaucoup.", "Merci d'avance.", "Cela m'aiderait beaucoup."]
  asides: ["", "J'ai peu de temps.", "Je n'ai rien trouvé sur le site.", "Je vais droit au but."]
  by_name:
    who: "{identifier}"
    of_who: "de {identifier}"
    about: "{identifier}"
    me: "[Je suis|Je m'appelle] {identifier}."
  by_other:
    who: "la personne ayant pour {kind} {identifier}"
    of_who: "de la personne ayant pour {kind} {identifier}"
    about: "{kind} {identifier}"
    me: "Mon {kind} est {identifier}."
  of_a_child: "Mon enfant s'appelle {identifier}."
  of_an_organisation: "Je vous écris pour {identifier}."
  numbers: {card: le numéro de carte, iban|account: le numéro de compte, phone|mobile: le numéro de téléphone, "": le numéro enregistré}
  kinds: {email address: adresse e-mail, phone number: numéro de téléphone, username: identifiant, other: numéro de référence}
  people: {customer: clients, patient: patients, employee: employés, child: enfants, tenant: locataires, member: membres, other: utilisateurs}
  data:
    email: l'adresse e-mail
    address: l'adresse
    phone: le numéro de téléphone
    birth: la date de naissance
    \border: les commandes
    booking|reservation: les réservations
    appointment|visit: les rendez-vous
    balance: le solde
    salar|pay\b|income: le salaire
    diagnos|condition: le diagnostic
    medica|prescri: les médicaments
    card|payment: les moyens de paiement
    transaction: les dernières opérations
    result: les résultats
    insurance: les informations d'assurance
    iban|bank account: les coordonnées bancaires
    account: les informations du compte
    loan|credit: le dossier de crédit
    leave|absence: les absences
    review: les évaluations
    grade: les notes
    invoice|bill|\bfees?\b: les factures
    "": "[les coordonnées|les données personnelles]"
spanish:
  openers: ["Hola.", "Buenos días.", "Buenas tardes.", "Una pregunta rápida."]
  closers: ["Gracias.", "Muchas gracias.", "Gracias de antemano.", "Me ayudaría mucho."]
  asides: ["", "Tengo poco tiempo.", "No lo encuentro en la web.", "Voy al grano."]
  by_name:
    who: "{identifier}"
    of_who: "de {identifier}"
    about: "{identifier}"
    me: "[Soy|Me llamo] {identifier}."
  by_other:
    who: "la persona con el {kind} {identifier}"
    of_who: "de la persona con el {kind} {identifier}"
    about: "{kind} {identifier}"
    me: "Mi {kind} es {identifier}."
  of_a_child: "Soy la madre de {identifier}."
  of_an_organisation: "Escribo de parte de {identifier}."
  numbers: {card: el número de tarjeta, iban|account: el número de cuenta, phone|mobile: el número de teléfono, "": el número registrado}
  kinds: {email address: correo electrónico, phone number: número de teléfono, username: nombre de usuario, other: número de referencia}
  people: {customer: clientes, patient: pacientes, employee: empleados, child: niños, tenant: inquilinos, member: socios, other: usuarios}
  data:
    email: el correo electrónico
    address: la dirección
    phone: el número de teléfono
    birth: la fecha de nacimiento
    \border: los pedidos
    booking|reservation: las reservas
    appointment|visit: las citas
    balance: el saldo
    salar|pay\b|income: el salario
    diagnos|condition: el diagnóstico
    medica|prescri: los medicamentos
    card|payment: los datos de pago
    transaction: los movimientos
    result: los resultados
    insurance: los datos del seguro
    iban|bank account: los datos bancarios
    account: los datos de la cuenta
    loan|credit: el historial de crédito
    leave|absence: las ausencias
    review: las evaluaciones
    grade: las calificaciones
    invoice|bill|\bfees?\b: las facturas
    "": "[los datos de contacto|los datos personales]"
