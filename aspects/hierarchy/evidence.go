package hierarchy

// localWindow is how many words on each side of a name are its local context.
const localWindow = 2

// meeting counts what happens where a concept shares a sentence with another.
type meeting struct {
	times float32
	// nearness sums 1/(1 + the tokens between them).
	nearness float32
	// under counts the patterns that put the concept under the other.
	under float32
	// beside counts the lists that have both: "the neck and the body".
	beside float32
	// modifying counts the times that it stands right before the other, as in "ukulele strings".
	modifying float32
}

// use is a name of a concept at the tokens [start, end) of a sentence.
type use struct {
	sentence   []int32
	start, end int
}

// evidence is what a sample says of each concept of a draft.
type evidence struct {
	text *sample
	uses [][]use
	// seen counts a concept's uses, and pointedAt those after "this" or "these".
	// written is seen with the names that are part of a longer one.
	seen, pointedAt, written []float32
	// passages lists the reviews that name it.
	passages [][]entry
	meetings []map[int]meeting
	// sentences counts the sample's.
	sentences int
}

// gather reads a sample once.
func gather(s *sample, d *draft) *evidence {
	n := len(d.concepts)
	e := &evidence{
		text: s, uses: make([][]use, n), seen: make([]float32, n), pointedAt: make([]float32, n), written: make([]float32, n),
		passages: make([][]entry, n), meetings: make([]map[int]meeting, n),
	}
	for i := range e.meetings {
		e.meetings[i] = map[int]meeting{}
	}
	names := newMatcher(s, d)
	var found []match
	for p, passage := range s.passages {
		for _, sentence := range passage {
			e.sentences++
			found = names.find(found[:0], sentence)
			e.addMeetings(found, sentence, s.vocabulary)
			for _, m := range found {
				if e.written[m.concept]++; !m.inner {
					e.addUse(m.concept, int32(p), use{sentence, m.start, m.end})
				}
			}
		}
	}
	return e
}

func (e *evidence) addUse(concept int, passage int32, u use) {
	e.uses[concept] = append(e.uses[concept], u)
	e.seen[concept]++
	if in := e.passages[concept]; len(in) == 0 || in[len(in)-1].at != passage {
		e.passages[concept] = append(in, entry{passage, 1})
	}
	if u.start > 0 {
		if before := e.text.vocabulary[u.sentence[u.start-1]].text; before == "this" || before == "these" {
			e.pointedAt[concept]++
		}
	}
}

// globalContexts has the words of the reviews that name each concept.
func (e *evidence) globalContexts() *contexts {
	return newContexts(len(e.uses), len(e.text.stems), func(concept int, yield func(int32)) {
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
func (e *evidence) nearContexts(window int, sided bool) *contexts {
	var after int32
	if sided {
		after = int32(len(e.text.stems))
	}
	return newContexts(len(e.uses), 2*len(e.text.stems), func(concept int, yield func(int32)) {
		for _, u := range e.uses[concept] {
			for _, id := range u.sentence[max(0, u.start-window):u.start] {
				yield(e.text.vocabulary[id].stem)
			}
			for _, id := range u.sentence[u.end:min(len(u.sentence), u.end+window)] {
				yield(after + e.text.vocabulary[id].stem)
			}
		}
	})
}

// addMeetings counts the pairs of names in a sentence. Those inside a longer
// name count too: "battery life" ties "life" to "battery".
func (e *evidence) addMeetings(found []match, sentence []int32, vocabulary []word) {
	for i, first := range found {
		for _, second := range found[i+1:] {
			if second.start < first.end || first.concept == second.concept {
				continue
			}
			r := unrelated
			if !first.inner && !second.inner {
				r = relationOf(sentence[first.end:second.start], vocabulary)
			}
			e.meet(first.concept, second.concept, second.start-first.end, r, true)
			e.meet(second.concept, first.concept, second.start-first.end, r, false)
		}
	}
}

// meet counts one meeting of a with b.
func (e *evidence) meet(a, b, gap int, r relation, aFirst bool) {
	m := e.meetings[a][b]
	m.times++
	m.nearness += 1 / float32(1+gap)
	switch {
	case r == firstUnderSecond && aFirst, r == secondUnderFirst && !aFirst:
		m.under++
	case r == sideBySide:
		m.beside++
	case gap == 0 && aFirst:
		m.modifying++
	}
	e.meetings[a][b] = m
}
