package treebuild

import (
	"slices"
	"strings"
	"testing"

	"github.com/viterin/vek/vek32"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/bert/berttest"
	"github.com/seer-toolkit/seer/internal/taxonomy"
)

// plantedEncoder knows the names in groups, and the properties. Names of one group have its
// similarity, and others have none. Every cosine is at least offset, as with some real encoders.
func plantedEncoder(offset float32, groups map[string]float32) *NameEncoder {
	const width = 256
	e, axes := &NameEncoder{vectors: map[string][]float32{}}, 0
	plant := func(names []string, similarity float32) {
		axes++
		shared := axes
		for _, name := range names {
			axes++
			v := make([]float32, width)
			v[0], v[shared], v[axes] = offset, (1-offset)*similarity, (1-offset)*(1-similarity)
			e.vectors[name] = vek32.Sqrt(v)
		}
	}
	plant(append([]string{taxonomy.RootName}, taxonomy.Properties()...), 0)
	for names, similarity := range groups {
		plant(strings.Fields(names), similarity)
	}
	return e
}

func reviewsOf(aspects ...string) *corpus.Corpus {
	c := &corpus.Corpus{}
	for _, aspect := range aspects {
		review(c, "the ["+aspect+"] is fine")
	}
	return c
}

func TestEncoderMergesOnlyTheSameThing(t *testing.T) {
	for _, offset := range []float32{0, 0.8} {
		e := plantedEncoder(offset, map[string]float32{
			"doughnut donut": 0.9, "doughnut_glaze glaze_of_donut": 0.9, "front_door back_door": 0.95, "lemon lime": 0.7, "guac guacamole": 0.6, "port portrait": 0.4, "mp3 mp4": 0.95,
		})
		c := reviewsOf(strings.Fields("doughnut donut doughnut_glaze glaze_of_donut front_door back_door lemon lime guac guacamole port portrait mp3 mp4")...)
		var merged []string
		for _, n := range must(Build(t.Context(), c, Options{Encoder: e}))(t).Nodes() {
			if len(n.Aspects) > 1 {
				merged = append(merged, strings.Join(n.Aspects, "="))
			}
		}
		if want := []string{"donut=doughnut", "doughnut_glaze=glaze_of_donut", "guac=guacamole"}; !slices.Equal(merged, want) {
			t.Errorf("offset %g: merged %q, want %q", offset, merged, want)
		}
	}
}

func TestEncoderOnlyGuessesParents(t *testing.T) {
	outline := must(hierarchy.ReadOutline(fileWith(t, "o.txt", "product\n  fruit\n  seating\n")))(t)
	e := plantedEncoder(0.3, map[string]float32{"fruit quince fruit_seating": 0.5, "seating pew": 0.5})
	tree := must(Build(t.Context(), reviewsOf("quince", "pew", "fruit_seating", "texture"), Options{Options: hierarchy.Options{Outline: outline}, Encoder: e}))(t)
	for aspect, want := range map[string]string{"quince": "fruit", "pew": "seating", "fruit_seating": "seating", "texture": "product"} {
		id, _ := tree.Find(aspect)
		if n := tree.Nodes()[id]; tree.Nodes()[n.Parent].Name != want || n.Unsure != (n.Basis == taxonomy.ByEncoder) {
			t.Errorf("got %+v, want it under %s", n, want)
		}
	}
	if tree.Related("fruit", "quince") {
		t.Error("a guess counts for its parent")
	}
}

func TestNeighboursAreTheNearest(t *testing.T) {
	encoder := must(infer.OpenEncoder(berttest.Folder(t, "sound", "price", "battery"), infer.Options{}))(t)
	defer encoder.Close()
	set, _ := newConceptSet(countAspects(reviewsOf(strings.Fields("sound price battery sound_price price_sound battery_sound sound_battery price_battery battery_price")...)), nil)
	s := must(newNameSpace(t.Context(), NewNameEncoder(encoder), set))(t)
	s.unrelated = -1 // so that every similarity is positive
	for a := range s.concepts {
		var all, got []float64
		for b := range s.concepts {
			if b != a {
				all = append(all, -s.similarity(a, b))
			}
		}
		for _, n := range s.neighbours(a) {
			got = append(got, -s.similarity(a, n.concept))
		}
		if slices.Sort(all); !slices.Equal(got, all[:neighbourCount]) {
			t.Errorf("concept %d: got %v of %v", a, got, all)
		}
	}
}

func defaultEncoder(tb testing.TB) *infer.Encoder {
	encoder := must(infer.OpenEncoder("auto", infer.Options{}))(tb)
	if encoder == nil {
		tb.Skip("no encoder is installed")
	}
	tb.Cleanup(func() { _ = encoder.Close() })
	return encoder
}

func TestDefaultEncoderKeepsOppositesApart(t *testing.T) {
	encoder := defaultEncoder(t)
	const same = "theatre/theater clothing/clothes info/information pant/pants"
	const apart = "bass/treble price/quality upload/download shampoo/conditioner input/output lunch/dinner checkin/checkout pros/cons " +
		"left_earbud/right_earbud indoor_pool/outdoor_pool hotel/hotel_room actor/actress hardcover/paperback bread/breading width/length"
	c := reviewsOf(strings.Fields(strings.ReplaceAll(same+" "+apart, "/", " "))...)
	tree := must(Build(t.Context(), c, Options{Encoder: NewNameEncoder(encoder)}))(t)
	for pair := range strings.FieldsSeq(same + " " + apart) {
		a, b, _ := strings.Cut(pair, "/")
		if merged := slices.Contains(tree.Synonyms(a), b); merged != strings.Contains(same, pair) {
			t.Errorf("%s: merged is %v", pair, merged)
		}
	}
}
