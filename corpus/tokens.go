package corpus

import (
	"strings"

	"github.com/seer-toolkit/seer/internal/text/clean"
	"github.com/seer-toolkit/seer/internal/text/english"
)

// Name returns the form that aspects and opinions have in a Mention:
// "Battery Life" becomes "battery_life".
func Name(words string) string {
	return strings.Join(strings.Fields(strings.ToLower(words)), "_")
}

// Spoken returns a Name as people write it: "battery_life" becomes "battery life".
func Spoken(name string) string { return strings.ReplaceAll(name, "_", " ") }

// Tokens cuts text into the lower-case tokens that extraction and the network both read, and
// a profile's sentence column has: punctuation apart, "isn't" as "is" and "n't", "top-notch" whole.
// It decodes the HTML entities that older models and profiles hold.
func Tokens(text string) []string { return english.Words(clean.Entities(text)) }
