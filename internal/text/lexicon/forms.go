package lexicon

import "strings"

// addForms adds a listed word with its regular inflections. The rules make some
// forms that are no words, which no text has.
func (l Lexicon) addForms(word string, e Entry) {
	e.Base = word
	l.add(word, e)
	first, _, _ := strings.Cut(word, "_")
	rest := word[len(first):]
	switch {
	case e.Is(ObjectOpinion | SubjectOpinion | FunctionVerb | PropertyVerb | PossessionVerb | NounLikeVerb):
		for _, ending := range []string{"s", "ed", "ing"} {
			for _, form := range inflect(first, ending) {
				l.add(form+rest, e)
			}
		}
	case e.Is(Noun | FixedNoun):
		l.add(inflect(word, "s")[0], e)
	}
}

// maxInflected is the length of the longest adjective that takes -er and -est.
const maxInflected = 8

// derive adds an adjective's opposite in un-, adverb, superlative and comparative.
func (l Lexicon) derive(word string) {
	e := l[word]
	if word == "better" || word == "worse" {
		e.Class |= Comparative
		l[word] = e
	}
	if strings.ContainsAny(word, "_-") {
		return
	}
	if e.Is(Adjective) && e.Polarity > 0 && len(word) > 4 {
		for _, opposite := range []string{"un" + word, "non-" + word} {
			if l[opposite].Class == 0 {
				l.add(opposite, Entry{Class: Adjective, Polarity: -1, Base: opposite})
			}
		}
	}
	// "Simply" and "fairly" do not say what "simple" and "fair" do.
	if adverb := adverbOf(word); (e.Is(Adjective) || word == "quiet") && !l[adverb].Is(Degree) {
		l.add(adverb, Entry{Class: Adverb, Polarity: e.Polarity, Base: word})
	}
	if len(word) > maxInflected {
		return
	}
	graded := Entry{Class: e.Class & (Adjective | Relative | Emotion | Ambiguous | TakesInfinitive), Polarity: e.Polarity, Base: word}
	for _, form := range inflect(word, "est") {
		l.add(form, graded)
	}
	graded.Class |= Comparative | Ambiguous // "cleaner" and "cooler" are things too
	for _, form := range inflect(word, "er") {
		l.add(form, graded)
	}
}

// inflect returns the ways in which word may be spelt with an ending.
func inflect(word, ending string) []string {
	stem, last := word[:len(word)-1], word[len(word)-1:]
	switch {
	case stem == "":
	case last == "y" && ending != "ing" && !strings.ContainsAny(stem[len(stem)-1:], "aeiou"):
		if ending == "s" {
			ending = "es"
		}
		return []string{stem + "i" + ending}
	case ending == "s" && strings.ContainsAny(last, "shxz"):
		return []string{word + "es"}
	case ending == "s":
		return []string{word + "s"}
	case last == "e":
		return []string{stem + ending}
	case strings.ContainsAny(last, "bdglmnpt") && strings.ContainsAny(stem[len(stem)-1:], "aeiou"):
		return []string{word + ending, word + last + ending}
	}
	return []string{word + ending}
}

func adverbOf(adjective string) string {
	switch {
	case strings.HasSuffix(adjective, "y"):
		return strings.TrimSuffix(adjective, "y") + "ily"
	case strings.HasSuffix(adjective, "le"):
		return strings.TrimSuffix(adjective, "e") + "y"
	case strings.HasSuffix(adjective, "ic"):
		return adjective + "ally"
	}
	return adjective + "ly"
}
