package substitute

import (
	"strings"
	"sync"
)

// class is evaluative words that make the same claim, with the same polarity,
// strength and degree. One can stand for another without changing what the
// reviewer said, which no ranker's score can promise.
type class struct {
	words []string
	// extreme words take "absolutely" and not "very".
	extreme bool
}

// The classes are model-written. A word with a second, factual sense in reviews
// ("solid", "fine", "cheap", "brilliant", "light") is left out on purpose, as
// are comparatives and superlatives, whose idioms do not carry over ("at best").
const (
	extremeClasses = `great excellent fantastic wonderful terrific superb awesome amazing outstanding fabulous phenomenal marvelous
terrible awful horrible dreadful atrocious abysmal horrid lousy
beautiful gorgeous lovely stunning
delicious scrumptious delectable
useless worthless
disgusting revolting
spotless immaculate`
	gradableClasses = `good nice
decent okay alright acceptable adequate satisfactory
bad poor
mediocre subpar
sturdy robust rugged
flimsy frail
wobbly shaky unsteady
inexpensive affordable economical
expensive pricey pricy costly
attractive handsome
ugly unattractive
comfortable comfy
reliable dependable
unreliable undependable
accurate precise
inaccurate imprecise
useful handy
quick speedy
slow sluggish
roomy spacious
tasty yummy flavorful
bland flavorless
annoying irritating
defective faulty
courteous polite
rude impolite
pleasant pleasing
enjoyable entertaining
boring tedious`
)

var classes = sync.OnceValue(func() map[string]*class {
	byWord := map[string]*class{}
	add := func(lines string, extreme bool) {
		for line := range strings.Lines(lines) {
			c := &class{strings.Fields(line), extreme}
			for _, word := range c.words {
				byWord[word] = c
			}
		}
	}
	add(extremeClasses, true)
	add(gradableClasses, false)
	return byWord
})
