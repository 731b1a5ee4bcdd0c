package hierarchy

import "slices"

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
}

// evidence is what a sample says of each concept of a draft.
type evidence struct {
	// seen counts a concept's names in the text, and pointedAt those after "this"
	// or "these". written is seen with those that are part of a longer name.
	seen, pointedAt, written []float32
	// global has the words of the reviews that name it, sentence those of the
	// sentences, and local the words next to it.
	global, sentence, local *contexts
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
		seen: make([]float32, n), pointedAt: make([]float32, n), written: make([]float32, n),
		global: newContexts(n, len(s.stems)), sentence: newContexts(n, len(s.stems)), local: newContexts(n, 2*len(s.stems)),
		passages: make([][]entry, n), meetings: make([]map[int]meeting, n),
	}
	for i := range e.meetings {
		e.meetings[i] = map[int]meeting{}
	}
	names := newMatcher(s, d)
	var found []match
	var named []int
	for p, passage := range s.passages {
		named = named[:0]
		for _, sentence := range passage {
			e.sentences++
			found = names.find(found[:0], sentence)
			e.addMeetings(found, sentence, s.vocabulary)
			for _, m := range found {
				if e.written[m.concept]++; !m.inner {
					e.addContexts(m, sentence, s.vocabulary)
					named = append(named, m.concept)
				}
			}
		}
		slices.Sort(named)
		for _, concept := range slices.Compact(named) {
			e.passages[concept] = append(e.passages[concept], entry{int32(p), 1})
			for _, sentence := range passage {
				for _, id := range sentence {
					e.global.add(concept, s.vocabulary[id].stem)
				}
			}
		}
	}
	return e
}

func (e *evidence) addContexts(m match, sentence []int32, vocabulary []word) {
	e.seen[m.concept]++
	for at, id := range sentence {
		w := &vocabulary[id]
		switch {
		case m.start <= at && at < m.end:
			continue
		case m.start-localWindow <= at && at < m.start:
			e.local.add(m.concept, 2*w.stem)
		case m.end <= at && at < m.end+localWindow:
			e.local.add(m.concept, 2*w.stem+1)
		}
		e.sentence.add(m.concept, w.stem)
		if at == m.start-1 && (w.text == "this" || w.text == "these") {
			e.pointedAt[m.concept]++
		}
	}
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
			e.meet(first.concept, second.concept, second.start-first.end, r, firstUnderSecond)
			e.meet(second.concept, first.concept, second.start-first.end, r, secondUnderFirst)
		}
	}
}

// meet counts one meeting, whose relation r puts a under b if it is under.
func (e *evidence) meet(a, b, gap int, r, under relation) {
	m := e.meetings[a][b]
	m.times++
	m.nearness += 1 / float32(1+gap)
	switch r {
	case under:
		m.under++
	case sideBySide:
		m.beside++
	}
	e.meetings[a][b] = m
}
