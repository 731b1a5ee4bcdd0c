package hierarchy

import (
	"strings"
	"unicode"
)

// Key returns what the spellings of one name have in common: "Battery Life" and
// "battery_life", "strings" and "string", "touch-pad" and "touchpads" each share
// a key. It is for comparing, and need not be a word.
func Key(name string) string {
	parts := words(name)
	if len(parts) == 0 {
		return strings.TrimSpace(name)
	}
	return keyOf(parts)
}

// keyOf returns the Key of a name that has been cut into one or more words.
func keyOf(parts []string) string {
	last := len(parts) - 1
	if last == 0 {
		return stem(parts[0])
	}
	return strings.Join(parts[:last], "") + stem(parts[last])
}

// words cuts a name into lower-case words. "+" and "#" count as letters, since
// they tell "c++" and "c#" from "c".
func words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && r != '+' && r != '#'
	})
}

// stem gives a singular noun and its plural the same ending. Where the spelling
// does not tell the singular ("cases", "buses"; "cookies", "bodies") it cuts both back.
func stem(word string) string {
	switch word {
	case "feet":
		return "foot"
	case "teeth":
		return "tooth"
	case "mice":
		return "mouse"
	case "mouse", "lens", "news", "series", "canvas", "gas", "bias", "ios", "macos":
		return word
	case "men", "women":
		return word[:len(word)-2] + "an"
	case "children":
		return "child"
	case "knives", "lives", "wives":
		return word[:len(word)-3] + "fe"
	case "leaves", "shelves", "halves", "loaves", "scarves", "calves":
		return word[:len(word)-3] + "f"
	case "menus", "cpus", "gpus", "skis", "bikinis", "minis", "martinis":
		return word[:len(word)-1]
	case "tomatoes", "potatoes", "mangoes", "echoes", "heroes":
		return word[:len(word)-2]
	}
	const shortestPlural = 4 // "os" and "gps" are not plurals
	if len(word) >= shortestPlural && word[len(word)-1] == 's' && !endsIn(word, "ss", "us", "is") {
		word = word[:len(word)-1]
	}
	switch {
	case endsIn(word, "ie"):
		return word[:len(word)-2] + "y"
	case len(word) >= shortestPlural && word != "mouse" && endsIn(word, "se", "xe", "ze", "che", "she"):
		return word[:len(word)-1]
	}
	return word
}

func endsIn(word string, endings ...string) bool {
	for _, ending := range endings {
		if strings.HasSuffix(word, ending) {
			return true
		}
	}
	return false
}
