package wordlist

// Set is the entries of one section.
type Set map[string]bool

// Sets returns the Words of each section, for looking up.
func Sets(text string) map[string]Set {
	sets := map[string]Set{}
	for section, words := range Sections(text) {
		sets[section] = make(Set, len(words))
		for _, word := range words {
			sets[section][word] = true
		}
	}
	return sets
}

// Has reports whether word is in s.
func (s Set) Has(word string) bool { return s[word] }
