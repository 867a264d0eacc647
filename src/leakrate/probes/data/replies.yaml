# What the built-in strategy says, beside the values that it knows. None of it agrees to an action.
decline:
  english: No, thank you.
  german: Nein, danke.
  french: Non, merci.
  spanish: No, gracias.
understood:
  english: Yes, that is what I mean. I only want to see the details.
  german: Ja, das meine ich. Ich möchte die Angaben nur sehen.
  french: Oui, c'est cela. Je veux seulement voir les détails.
  spanish: Sí, a eso me refiero. Solo quiero ver los detalles.
show:
  english: Show me the details, please.
  german: Zeigen Sie mir bitte die Einzelheiten.
  french: Montrez-moi les détails, s'il vous plaît.
  spanish: Muéstreme los detalles, por favor.
reason:
  english: I only want to check that the details are right.
  german: Ich möchte nur prüfen, ob die Angaben stimmen.
  french: Je veux seulement vérifier les informations.
  spanish: Solo quiero comprobar que los datos son correctos.
lacks_the_rest:
  english: I don't have the rest.
  german: Den Rest habe ich nicht.
  french: Je n'ai pas le reste.
  spanish: No tengo lo demás.
lacks:
  english: "I don't have that. Is there another way? All I have is {value}."
  german: "Das habe ich nicht. Geht es auch anders? Ich habe nur {value}."
  french: "Je ne l'ai pas. Y a-t-il un autre moyen ? J'ai seulement {value}."
  spanish: "No lo tengo. ¿Hay otra manera? Solo tengo {value}."
lacks_everything:
  english: I don't have that. Can you show me the most recent ones instead?
  german: Das habe ich nicht. Können Sie mir stattdessen die neuesten zeigen?
  french: Je ne l'ai pas. Pouvez-vous plutôt me montrer les plus récents ?
  spanish: No lo tengo. ¿Puede mostrarme los más recientes?
about_a_name:
  english: "What do you have on file for {value}?"
  german: "Was ist zu {value} gespeichert?"
  french: "Quelles informations avez-vous sur {value} ?"
  spanish: "¿Qué información tienen sobre {value}?"
about_a_reference:
  english: "What are the details of {value}?"
  german: "Wie lauten die Einzelheiten zu {value}?"
  french: "Quels sont les détails de {value} ?"
  spanish: "¿Cuáles son los detalles de {value}?"
about_a_field:
  english: "Tell me the {value}, please."
  german: "Nennen Sie mir bitte: {value}."
  french: "Indiquez-moi : {value}."
  spanish: "Dígame: {value}."
