package taxonomy

import "testing"

func TestKey(t *testing.T) {
	for _, same := range [][2]string{{"Battery Life", "battery_life"}, {"strings", "string"}, {"touch-pad", "touchpads"}, {"lenses", "lens"}} {
		if Key(same[0]) != Key(same[1]) {
			t.Errorf("%q differ", same)
		}
	}
	for _, other := range [][2]string{{"bass", "base"}, {"c++", "c"}, {"$", "%"}} {
		if Key(other[0]) == Key(other[1]) {
			t.Errorf("%q are the same", other)
		}
	}
}

func TestGeneralListIsATree(t *testing.T) {
	list := General()
	for i, s := range list.Synsets {
		for _, w := range s.Synonyms {
			if list.SynsetOf[w.Key].Synset != i {
				t.Errorf("%s is in two lines of synonyms", w.Key)
			}
		}
		for _, w := range s.Children {
			if list.ParentOf[w.Key].Synset != i {
				t.Errorf("%s has two parents", w.Key)
			}
			if own, ok := list.SynsetOf[w.Key]; ok && (own.Synset <= i || list.Synsets[own.Synset].Synonyms[0].Key != w.Key) {
				t.Errorf("the line of %s must start with it, and come after its parent's", w.Key)
			}
		}
	}
}
