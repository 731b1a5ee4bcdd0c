package parse

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/internal/text/english"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

var testParser = New(lexicon.English())

// check fails for each sentence of which describe does not give the wanted answer.
func check(t *testing.T, describe func(sentence string) []string, table map[string]string) {
	t.Helper()
	for sentence, want := range table {
		if got := strings.Join(describe(sentence), "; "); got != want {
			t.Errorf("%q: got %q, want %q", sentence, got, want)
		}
	}
}

// ofUnits describes the units of a sentence, but for those of which describe says nothing.
func ofUnits(describe func(us units, i int, text func(i int) string) string) func(string) []string {
	return func(sentence string) (all []string) {
		p := parser{words: lexicon.English()}
		p.parse(testParser.taggedTokens(english.Sentences(sentence)[0]))
		for i := range p.units {
			if s := describe(p.units, i, func(i int) string { return p.units[i].span.Of(sentence) }); s != "" {
				all = append(all, s)
			}
		}
		return all
	}
}

func ofCandidates(describe func(Candidate) string) func(string) []string {
	return func(text string) (all []string) {
		result, _ := testParser.Text(text)
		for _, c := range result.Candidates {
			all = append(all, describe(c))
		}
		return all
	}
}

func ofKind(k kind) func(string) []string {
	return ofUnits(func(us units, i int, text func(int) string) string {
		if us[i].is(k) {
			return text(i)
		}
		return ""
	})
}

func TestNounPhrases(t *testing.T) {
	check(t, ofKind(nounPhrase), map[string]string{
		"The very sturdy steel handle is on the pot.": "The very sturdy steel handle; the pot",
		"A set of knives came in a box.":              "A set of knives; a box",
		"A bit of noise is normal.":                   "A bit of noise",
		"It is cheap, great value.":                   "great value",
		"The hard drive is quiet.":                    "The hard drive",
		"Neither the cord nor the plug is good.":      "the cord; the plug",
		"It is about 3 feet long.":                    "",
		"See www.example.com for it.":                 "",
	})
}

func TestTheLexiconAndContextOverruleTheTagger(t *testing.T) {
	check(t, ofKind(verb), map[string]string{
		"The gasket leaks.":           "leaks",
		"I like the handle.":          "like",
		"It is like a brick.":         "",
		"Sounds really good.":         "Sounds",
		"The motor stopped working.":  "stopped working",
		"The air conditioning is on.": "",
	})
}

func TestIrrealisScope(t *testing.T) {
	check(t, ofUnits(func(us units, i int, text func(int) string) string {
		if us[i].irrealis && us[i].is(adjective) {
			return text(i)
		}
		return ""
	}), map[string]string{
		"If the lid is loose, the base is stable.":             "loose",
		"I wish it were sturdy and quiet, but it is flimsy.":   "sturdy; quiet",
		"Some reviewers said it is noisy but it is quiet.":     "noisy",
		"The strap should be strong and the buckle is flimsy.": "strong",
		"Had the lid been tight, it was fine.":                 "tight",
		"It is great if you enjoy stale bread.":                "great",
		"It is great if you enjoy jazz.":                       "",
		"I would say it is sturdy.":                            "",
	})
}

func TestSubjects(t *testing.T) {
	check(t, ofUnits(func(us units, i int, text func(int) string) string {
		if !us[i].is(adjective) {
			return ""
		}
		var subject []string
		for _, s := range us[i].subject {
			subject = append(subject, text(s))
		}
		return strings.Join(subject, " + ") + ": " + text(i)
	}), map[string]string{
		"The color of the handle is lovely.":             "The color: lovely",
		"The soup, the bread and the tea were good.":     "The soup + the bread + the tea: good",
		"The box it came in is flimsy.":                  "The box: flimsy",
		"It has a handle, which is sturdy.":              "a handle: sturdy",
		"The base is stable and the handle feels cheap.": "The base: stable; the handle: cheap",
		"Very sturdy.": ": sturdy",
	})
}

func TestNegation(t *testing.T) {
	check(t, ofCandidates(func(c Candidate) string { return fmt.Sprint(c.Opinion.Name, " ", c.Negated) }), map[string]string{
		"The base is not very stable.":                   "stable true",
		"The base is not stable but the handle is good.": "stable true; good false",
		"It is not loud, harsh or ugly.":                 "loud true; harsh true; ugly true",
		"I do not think that the base is stable.":        "stable true",
		"Neither the cord nor the plug is good.":         "good true; good true",
		"No hinge broke.":                                "broke true",
		"The fit could not be better.":                   "better false",
		"Not only is the base stable.":                   "stable false",
		"It does not replace a good knife.":              "",
	})
}

func TestReadings(t *testing.T) {
	check(t, ofCandidates(func(c Candidate) string {
		var readings []string
		for _, r := range c.Readings {
			var forms []string
			for _, form := range r.Aspect {
				forms = append(forms, form.Name)
			}
			readings = append(readings, strings.Join(forms, "/")+" "+r.Opinion.Name)
		}
		return "[" + strings.Join(readings, ", ") + "]"
	}), map[string]string{
		"The volume knobs are solid.":    "[volume_knob/knob solid]",
		"The timer is easy to use.":      "[timer easy_to_use, ease_of_use easy]",
		"This blender works perfectly.":  "[performance perfectly, blender perfectly]",
		"It is great for the price.":     "[price great]",
		"The boot time is great.":        "[boot_time great]",
		"It is great.":                   "[]",
		"The base (great grip) is good.": "[grip great]; [base good]",
		"My brother is great.":           "",
	})
}

func TestCertainty(t *testing.T) {
	check(t, ofCandidates(func(c Candidate) string { return [...]string{"doubtful", "likely", "sure"}[c.Certainty] }), map[string]string{
		"The handle is loose.":                      "sure",
		"The handle was a bit loose.":               "sure",
		"Unfortunately the Acme handle was flimsy.": "sure",
		"The handle was loose.":                     "likely",
		"The Acme handle was flimsy.":               "doubtful",
		"It hides the awful smell.":                 "doubtful",
		"Glass lids are fragile.":                   "doubtful",
		"The handle is not perfect.":                "doubtful",
		"Use a towel when the handle is loose.":     "doubtful",
		"My old kettle died. The handle was loose.": "",
	})
}

func TestNouns(t *testing.T) {
	_, got := testParser.Text("I use this kettle with Acme filters. Great Kettle For Tea.")
	want := Nouns{AfterThis: []string{"kettle"}, Capitalised: []string{"acme"}, Lowercase: []string{"kettle", "filter"}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
