package sample

import (
	_ "embed"
	"math/rand/v2"
	"strings"
)

//go:embed sentences.txt
var sentencesFile string

// topic is the ways to say one thing, such as that the zipper is good.
type topic struct {
	mild, strong []string // opinion words
	patterns     []string
}

// readTopics parses sentences.txt, whose first lines give its format.
func readTopics() map[string]*topic {
	topics := map[string]*topic{}
	var current *topic
	for line := range strings.Lines(sentencesFile) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			current = &topic{}
			topics[strings.Trim(line, "[]")] = current
		case line[0] == '=':
			mild, strong, _ := strings.Cut(line[1:], "/")
			current.mild, current.strong = strings.Fields(mild), strings.Fields(strong)
		default:
			current.patterns = append(current.patterns, line)
		}
	}
	return topics
}

// sentence fills in one of the topic's patterns.
func (t *topic) sentence(random *rand.Rand, strong bool) string {
	pick := func(choices []string) string { return choices[random.IntN(len(choices))] }
	text := pick(t.patterns)
	for range strings.Count(text, "{") {
		before, rest, _ := strings.Cut(text, "{")
		choices, after, _ := strings.Cut(rest, "}")
		text = before + pick(strings.Split(choices, "|")) + after
	}
	before, after, hasOpinion := strings.Cut(text, "*")
	if !hasOpinion {
		return text
	}
	words := t.mild
	if strong {
		words = t.strong
	}
	word := pick(words)
	if strings.HasSuffix(before, " a ") && startsWithVowel(word) {
		before = strings.TrimSuffix(before, " ") + "n "
	}
	return before + word + after
}

// startsWithVowel goes by sound, for the opinion words of sentences.txt.
func startsWithVowel(word string) bool {
	return strings.ContainsAny(word[:1], "aeiou") && !strings.HasPrefix(word, "use")
}
