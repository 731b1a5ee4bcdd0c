package treebuild

// localWindow is how many words on each side of a name are its local context.
const localWindow = 2

// cooccurrence has the counts of one concept sharing a sentence with another.
type cooccurrence struct {
	count float32
	// nearness sums 1/(1 + the tokens between them).
	nearness float32
	// subordinate counts the patterns that make the concept a part or a kind of the other.
	subordinate float32
	// coordinated counts the lists that have both: "the neck and the body".
	coordinated float32
	// modifying counts the times that it stands right before the other, as in "ukulele strings".
	modifying float32
}

// occurrence is a name of a concept at the tokens [start, end) of a sentence.
type occurrence struct {
	sentence   []int32
	start, end int
}

// corpusCounts holds the occurrences and co-occurrences of each concept in a text sample.
type corpusCounts struct {
	text        *textSample
	occurrences [][]occurrence
	// frequency counts a concept's occurrences, and afterDemonstrative those after "this" or
	// "these". nestedFrequency also counts the occurrences inside a longer name.
	frequency, afterDemonstrative, nestedFrequency []float32
	// passages lists the reviews that name it.
	passages      [][]entry
	cooccurrences []map[int]cooccurrence
	// sentences counts the sample's sentences.
	sentences int
}

// countCorpus counts in one pass over the sample.
func countCorpus(s *textSample, set *conceptSet) *corpusCounts {
	n := len(set.concepts)
	e := &corpusCounts{
		text: s, occurrences: make([][]occurrence, n), frequency: make([]float32, n), afterDemonstrative: make([]float32, n), nestedFrequency: make([]float32, n),
		passages: make([][]entry, n), cooccurrences: make([]map[int]cooccurrence, n),
	}
	for i := range e.cooccurrences {
		e.cooccurrences[i] = map[int]cooccurrence{}
	}
	names := newMatcher(s, set)
	var found []match
	for p, passage := range s.passages {
		for _, sentence := range passage {
			e.sentences++
			found = names.find(found[:0], sentence)
			e.addCooccurrences(found, sentence, s.vocabulary)
			for _, m := range found {
				if e.nestedFrequency[m.concept]++; !m.nested {
					e.addOccurrence(m.concept, int32(p), occurrence{sentence, m.start, m.end})
				}
			}
		}
	}
	return e
}

func (e *corpusCounts) addOccurrence(concept int, passage int32, u occurrence) {
	e.occurrences[concept] = append(e.occurrences[concept], u)
	e.frequency[concept]++
	if in := e.passages[concept]; len(in) == 0 || in[len(in)-1].at != passage {
		e.passages[concept] = append(in, entry{passage, 1})
	}
	if u.start > 0 {
		if before := e.text.vocabulary[u.sentence[u.start-1]].text; before == "this" || before == "these" {
			e.afterDemonstrative[concept]++
		}
	}
}

// globalContexts has the words of the reviews that name each concept.
func (e *corpusCounts) globalContexts() *contexts {
	return newContexts(len(e.occurrences), len(e.text.stems), func(concept int, yield func(int32)) {
		for _, p := range e.passages[concept] {
			for _, sentence := range e.text.passages[p.at] {
				for _, id := range sentence {
					yield(e.text.vocabulary[id].stem)
				}
			}
		}
	})
}

// nearContexts has the words within window tokens of each concept's names. With
// sided, a word before a name differs from the same word after it.
func (e *corpusCounts) nearContexts(window int, sided bool) *contexts {
	var after int32
	if sided {
		after = int32(len(e.text.stems))
	}
	return newContexts(len(e.occurrences), 2*len(e.text.stems), func(concept int, yield func(int32)) {
		for _, u := range e.occurrences[concept] {
			for _, id := range u.sentence[max(0, u.start-window):u.start] {
				yield(e.text.vocabulary[id].stem)
			}
			for _, id := range u.sentence[u.end:min(len(u.sentence), u.end+window)] {
				yield(after + e.text.vocabulary[id].stem)
			}
		}
	})
}

// addCooccurrences counts the pairs of names in a sentence. Those inside a longer
// name count too: "battery life" ties "life" to "battery".
func (e *corpusCounts) addCooccurrences(found []match, sentence []int32, vocabulary []word) {
	for i, first := range found {
		for _, second := range found[i+1:] {
			if second.start < first.end || first.concept == second.concept {
				continue
			}
			r := unrelated
			if !first.nested && !second.nested {
				r = relationOf(sentence[first.end:second.start], vocabulary)
			}
			e.addCooccurrence(first.concept, second.concept, second.start-first.end, r, true)
			e.addCooccurrence(second.concept, first.concept, second.start-first.end, r, false)
		}
	}
}

// addCooccurrence counts one co-occurrence of a with b, gap tokens apart.
func (e *corpusCounts) addCooccurrence(a, b, gap int, r relation, aFirst bool) {
	m := e.cooccurrences[a][b]
	m.count++
	m.nearness += 1 / float32(1+gap)
	switch {
	case r == firstUnderSecond && aFirst, r == secondUnderFirst && !aFirst:
		m.subordinate++
	case r == coordination:
		m.coordinated++
	case gap == 0 && aFirst:
		m.modifying++
	}
	e.cooccurrences[a][b] = m
}
