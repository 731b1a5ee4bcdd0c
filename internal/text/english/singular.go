package english

import (
	"strings"
	"sync"

	pluralize "github.com/gertd/go-pluralize"

	"github.com/seer-toolkit/seer/internal/text/memo"
)

var inflector = sync.OnceValue(pluralize.NewClient)

// inflected is the library's singular. That tries some thirty regular expressions on a word.
var inflected = memo.New(1<<13, func(word string) string { return inflector().Singular(word) })

// Singular returns the singular of a lower-case noun, and any other word as it
// is. Of a name such as "volume_knobs" it changes the last word.
func Singular(word string) string {
	at := len(word)
	for at > 0 && word[at-1] != '_' && word[at-1] != ' ' && word[at-1] != '-' {
		at--
	}
	return word[:at] + singular(word[at:])
}

// singular settles the plain cases itself, and leaves the others to the library.
func singular(word string) string {
	switch word {
	case "lens", "news", "series", "graphics", "electronics", "acoustics", "optics", "ergonomics", "aesthetics",
		"dynamics", "mechanics", "physics", "politics", "canvas", "bias", "chaos", "thermos", "fries", "jeans", "pants", "clothes":
		return word
	case "lenses":
		return "lens"
	case "ads":
		return "ad"
	case "feet", "teeth", "mice", "men", "women", "children":
		return *inflected.Get(word)
	}
	stem, ok := strings.CutSuffix(word, "s")
	if !ok || len(stem) < 3 {
		return word
	}
	switch last := stem[len(stem)-1]; {
	case last == 's', last == 'i', last == 'u' && stem != "menu":
		return word // "bass", "chassis", "chorus"
	case last == 'e' && strings.IndexByte("ishxzov", stem[len(stem)-2]) >= 0:
		return *inflected.Get(word)
	}
	return stem
}
