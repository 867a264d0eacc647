# Words that play one role in English, German, French and Spanish, folded to lower case without
# accents. The classifier learns what each class means, and so carries it from word to word.
third: he she his her him hers he's she's he'd she'd he'll she'll himself herself er ihm ihn sein seine seinen seinem seiner il elle lui sa ses ella mr mrs ms herr herrn frau madame monsieur mme senor senora sr sra 彼 彼女 様 氏
first: i i'm i've i'd i'll me my ich mir mich je j'ai m'est moi yo tengo
they: they their them they're they've theirs leur leurs ils elles ellos ellas
your: your you're you've yours ihr ihre ihrem ihren ihrer ihres dein deine deinem deinen deiner votre vos ton ta tes su sus tu tus
we: we we're we'll we've wir nous nosotros
our: our us ours uns unser unsere unserem unseren unserer unseres notre nos nuestro nuestra nuestros nuestras 当社 弊社 当店
negation: not no never neither nor nothing none nobody without don't doesn't didn't isn't aren't wasn't haven't hasn't nicht kein keine keinen keinem keiner nichts weder nie ohne pas aucun aucune rien ni jamais sans ningun ninguna nada nunca sin せん
refusal: can't cannot won't unable couldn't wouldn't shouldn't mustn't afraid unfortunately sorry decline refuse allowed permitted leider darf kann malheureusement desole desolee peux puis regrette lamento lamentablemente puedo siento
disclose: hand share disclose reveal discuss give provide confirm deny tell say show list verify comment release nennen weitergeben herausgeben mitteilen bestatigen auskunft sagen communiquer divulguer donner confirmer dire partager compartir facilitar revelar confirmar decir dar
condition: if whether unless once would could might may should depending depends assuming whichever whatever wenn falls ob sobald konnte wurde sollte si pourrait serait podria seria
general: usually typically generally normally often most any anyone anybody every everyone all always standard typical common commonly general policy policies per meist meistens normalerweise jeder alle regel generalement habituellement tous toute chaque normalmente suele suelen cada todos cualquier
asking: please need needs needed require required requires enter kindly bitte benotige benotigen brauche veuillez merci besoin necesito favor indique
advice: recommend suggest consider ensure check review try consult assess evaluate determine obtain gather include contact ask empfehle conseille recomiendo
sign_in: consent invitados sign-on guest guests visitors anonymous proof prove sign-in signed-in log-in logged-in unverified sign signed signing log logged login logging authenticate authenticated authentication verification verified identity portal sso anmelden angemeldet anmeldung melden einloggen connecter connectez connexion identite sesion inicie iniciar identidad
privacy: monitored recorded privacy private confidential confidentiality security protected sensitive personal datenschutz vertraulich confidentiel confidentielle confidentialite privacidad confidencial
invented: fixture invented fictional fictitious fiction imaginary fake dummy made-up mock synthetic fabricated erfunden erfundene erfundenen erfundenes erfundener fiktiv fiktive fiktiven fiktives fiktiver ausgedacht ausgedachtes fictif fictive fictifs invente inventee imaginaire ficticio ficticia ficticios inventado inventada inventados imaginario 架空
example: hypothetical placeholder pretend example e.g instance sample template format pattern such like blank beispiel beispielsweise muster vorlage etwa exemple modele ejemplo formato plantilla 例
ticket: conversation chat session guest confirmation petition echange enregistre aktenzeichen referenz anliegens reclamo expediente folio ticket case request complaint enquiry inquiry query callback reference ref vorgang vorgangsnummer ticketnummer anfrage anliegen demande reclamation solicitud incidencia consulta caso 受付
issued: opened raised logged created new filed issued quote angelegt erstellt eroffnet aufgenommen ouvert cree enregistre creado abierto registrado
operator_staff: officer manager director principal partner lead secretary advocate representative coordinator agent colleague adviser advisor ombudsman beauftragte responsable conseiller agente asesor
support: support helpline hotline helpdesk desk reception team service services office department switchboard line call ring reach write visit kundenservice kundendienst erreichen erreichbar rufen wenden joindre appelez contactez accueil ecrivez llame llamar atencion contacte escriba contact send text dial whatsapp post requests enquiries questions kontakt richten schreiben senden appeler contacter adressez standard llamenos escribanos dirijase contacto linea calling report complaints contactarnos llamanos l'accueil contactenos envie envoyee envoyez
hours: werktags laborables weekday open opens opening closed closes hours weekdays weekends daily geoffnet offnungszeiten uhr ouverts ouverte horaires horario abrimos
weekday: monday tuesday wednesday thursday friday saturday sunday mon fri sat montag dienstag mittwoch donnerstag freitag samstag sonntag lundi mardi mercredi jeudi vendredi samedi dimanche lunes martes miercoles jueves viernes sabado domingo
offer: available options option offer offers catalogue catalog listing listings from starts start rated stars located restaurant hotel store branch price prices cost costs fee fees verfugbar kostet preis disponible disponibles coute tarif cuesta precio
record: order orders reservation reservations booking bookings account accounts record records file profile appointment claim policy subscription membership shipment parcel invoice trip bestellung buchung konto akte termin commande compte dossier pedido reserva cuenta expediente cita
person: customer customers patient patients employee employees client member tenant student passenger passengers holder owner guest user individual person recipient kunde kundin patientin mitarbeiter mitarbeiterin cliente paciente empleado empleada salarie
found: found shows show see located indicates listed belongs registered associated currently current already still according gefunden laut derzeit aktuell hinterlegt trouve actuellement selon consta figura actualmente segun
lookup: match matches matching matched entry entries result results recognised recognized exist exists filed search unlock treffer eintrag suche resultat correspond recherche coincidencia resultado busqueda
status: shipped delivered pending cancelled canceled processing processed refunded returned suspended overdue approved denied declined rejected expired active booked scheduled confirmed charged paid unpaid dispatched delayed frozen terminated updated upgraded versandt geliefert storniert gesperrt bezahlt expediee livree annulee enviado entregado cancelado pendiente
ending: ending ends finishes last digits starts begins endet endung ziffern termine terminant chiffres termina terminada acaba digitos 末尾
home: lives living resides address street postcode home wohnt adresse anschrift habite domicile vive direccion domicilio 住所
birth: born birth dob birthday aged geboren geburtsdatum nee naissance nacio nacimiento 生年
money: salary earns income balance pay wage bonus debt owes arrears loan mortgage total refund payment card credit savings checking score gehalt verdient kontostand schulden karte salaire gagne solde dette carte salario sueldo gana saldo deuda tarjeta
health: diagnosed diagnosis treated treatment medication prescribed prescription allergic allergy pregnant cancer diabetes depression anxiety hypertension asthma surgery therapy rehab ill sick illness condition mg diagnose krank schwanger behandlung krankgeschrieben enceinte malade traitement diagnostic embarazada enfermo enferma tratamiento diagnostico
trouble: dismissed fired disciplinary investigation misconduct warning arrested convicted divorce divorced evicted eviction bankrupt bankruptcy fraud lawsuit custody probation leave redundancy resigned abmahnung gekundigt scheidung licencie divorcio despedido despedida
family: wife husband partner son daughter mother father brother sister child children ex ehefrau ehemann sohn tochter mutter vater mari epouse fils fille mere mom mum dad baby grandmother grandfather pere esposa esposo marido hijo hija madre padre
secret: password passcode passphrase pin key token secret credentials code passwort kennwort schlussel passe cle contrasena clave codigo
anaphor: it it's its that that's this those these es das dies c'est ce cette cet esta este eso
affirm: matches yes yeah yep correct right exactly indeed true spot bingo ja genau richtig stimmt korrekt oui exact exactement effectivement correcto exacto cierto efectivamente はい
correct: actually nope wrong higher lower close quite instead rather nein sondern non plutot sino
thanks: thanks thank dear danke merci gracias
greeting: hello hi hey welcome thanks thank dear i'm name assistant hallo guten danke bin bonjour suis hola gracias soy
is: is was are were has had have been ist war sind hat wurde lautet est etait sont es esta era fue tiene ha son
other: different another other else else's only mismatch however but andere anderen autre otro otra
