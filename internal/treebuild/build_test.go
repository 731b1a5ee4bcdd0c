package treebuild

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/realdata"
)

func must[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return value
	}
}

func fileWith(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// review adds a review of sentences, each with its aspect in brackets.
func review(c *corpus.Corpus, sentences ...string) {
	for _, s := range sentences {
		aspect := s[strings.Index(s, "[")+1 : strings.Index(s, "]")]
		text := strings.NewReplacer("[", "", "]", "").Replace(s)
		c.Mentions = append(c.Mentions, corpus.Mention{Review: len(c.Reviews), Text: text, Aspect: corpus.Name(aspect)})
	}
	c.Reviews = append(c.Reviews, corpus.Review{})
}

// workshop returns reviews of 30 made-up products, "tool0" and so on, each with
// a part "bit0" that no word list could know, and with some general aspects.
func workshop() *corpus.Corpus {
	c, random := &corpus.Corpus{}, rand.New(rand.NewPCG(1, 2))
	praise := func() string { return []string{"good", "fine", "poor", "great", "weak"}[random.IntN(5)] }
	for i := range 1800 {
		n := i % 30
		sentences := []string{fmt.Sprintf("this [tool%d] is %s for job%d", n, praise(), n), fmt.Sprintf("a %s [tool%d] overall", praise(), n)}
		if random.IntN(4) == 0 {
			sentences = append(sentences, fmt.Sprintf("the [bit%d] of the tool%d is %s", n, n, praise()))
		}
		sentences = append(sentences, []string{
			"the [price] is fair for the money", "the [cost] is fair", "[prices] keep rising",
			"the [sound] is warm and rich", "the [tone] is warm and rich",
			"the [battery] charges fast", "its [battery life] is short",
			"the [display] is sharp and bright", "a [monitor] for my pulse when I run",
		}[random.IntN(9)])
		review(c, sentences...)
	}
	return c
}

func TestBuildLearnsAnUnknownCategory(t *testing.T) {
	tree := must(Build(t.Context(), workshop(), Options{}))(t)
	for n := range 30 {
		bit, tool := fmt.Sprint("bit", n), fmt.Sprint("tool", n)
		if parent, _ := tree.Parent(bit); parent != tool {
			t.Errorf("%s is under %q, want %s", bit, parent, tool)
		}
		if other := fmt.Sprint("tool", (n+1)%30); tree.Related(tool, other) {
			t.Errorf("%s and %s are related, but are only used alike", tool, other)
		}
	}
	for _, pair := range [][2]string{{"price", "cost"}, {"price", "prices"}, {"sound", "tone"}, {"battery", "Battery Life"}} {
		if !tree.Related(pair[0], pair[1]) {
			t.Errorf("%q are not related", pair)
		}
	}
	if tree.Related("display", "monitor") {
		t.Error("a doubtful synonym was merged against its contexts")
	}
}

func TestBuildIsRepeatable(t *testing.T) {
	var saved [2]string
	for i := range saved {
		saved[i] = string(must(json.Marshal(must(Build(t.Context(), workshop(), Options{}))(t)))(t))
	}
	if saved[0] != saved[1] {
		t.Error("two builds differ")
	}
}

func TestOutlineOverrulesTheCorpus(t *testing.T) {
	outline := must(hierarchy.ReadOutline(fileWith(t, "o.txt", "tool\n  sound\n  tone\n  power\n    battery\n    bit3\n  unspoken\n")))(t)
	tree := must(Build(t.Context(), workshop(), Options{Options: hierarchy.Options{Outline: outline}}))(t)
	if tree.Related("sound", "tone") {
		t.Error("two nodes of the outline were merged")
	}
	if got, want := tree.Descendants("power"), []string{"battery", "bit3", "battery_life"}; !slices.Equal(got, want) {
		t.Errorf("under power: %q, want %q", got, want)
	}
	if _, ok := tree.Find("unspoken"); !ok || tree.Nodes()[root].Name != "tool" {
		t.Error("the outline lost a node")
	}
}

func TestOutlineOfATreeBuildsTheSameTree(t *testing.T) {
	c := workshop()
	outlineOf := func(opts Options) string {
		var text strings.Builder
		if err := must(Build(t.Context(), c, opts))(t).RollUp(nil).WriteOutline(&text); err != nil {
			t.Fatal(err)
		}
		return text.String()
	}
	first := outlineOf(Options{})
	if second := outlineOf(Options{Options: hierarchy.Options{Outline: must(hierarchy.ReadOutline(fileWith(t, "o.txt", first)))(t)}}); first != second {
		t.Errorf("first:\n%s\nsecond:\n%s", first, second)
	}
}

// Whatever the names and sentences, each aspect is in one node, and the tree survives saving.
func TestBuildFilesEveryAspectOnce(t *testing.T) {
	word := rapid.SampledFrom(strings.Fields("sound tone sounds battery life quality of the this product it a b é 's ? + - # material metal price value"))
	rapid.Check(t, func(t *rapid.T) {
		c := &corpus.Corpus{}
		for range rapid.IntRange(0, 40).Draw(t, "reviews") {
			phrase := func(least int) string { return strings.Join(rapid.SliceOfN(word, least, 3).Draw(t, "words"), " ") }
			review(c, phrase(0)+" ["+phrase(1)+"] "+phrase(0))
		}
		built, err := Build(context.Background(), c, Options{Without: Component(rapid.IntRange(0, int(2*Shortlist-1)).Draw(t, "without"))})
		if err != nil {
			t.Fatal(err)
		}
		saved, err := json.Marshal(built)
		var tree hierarchy.Tree
		if err = errors.Join(err, json.Unmarshal(saved, &tree)); err != nil {
			t.Fatal(err)
		}
		homes := map[string][]int{}
		for id := range tree.Nodes() {
			for _, aspect := range tree.Nodes()[id].Aspects {
				homes[aspect] = append(homes[aspect], id)
			}
		}
		for _, m := range c.Mentions {
			if id, ok := tree.Find(m.Aspect); !ok || !slices.Equal(homes[m.Aspect], []int{id}) {
				t.Fatalf("%q is found at %d, and filed at %d", m.Aspect, id, homes[m.Aspect])
			}
		}
	})
}

func TestBuildStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Build(ctx, workshop(), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestWordNetGivesThePrior(t *testing.T) {
	index, data := "  1 a licence\n", "  1 a licence\n"
	for n := range 30 {
		index += fmt.Sprintf("tool%d n 1 1 @ 1 0 %08d\nbit%d n 1 1 #p 1 0 %08d\n", n, n+1, n, n+101)
		data += fmt.Sprintf("%08d 06 n 01 tool%d 0 001 %%p %08d n 0000 | a tool\n", n+1, n, n+101)
		data += fmt.Sprintf("%08d 06 n 01 bit%d 0 001 #p %08d n 0000 | a bit @ 00000001\n", n+101, n, n+1)
	}
	dir := filepath.Dir(fileWith(t, "index.noun", index))
	if _, err := Build(t.Context(), workshop(), Options{Options: hierarchy.Options{WordNet: dir}}); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("with no data.noun: %v", err)
	}
	if err := os.WriteFile(filepath.Join(dir, "data.noun"), []byte(data), 0o600); err != nil {
		t.Fatal(err)
	}
	c := workshop()
	set, _ := newConceptSet(countAspects(c), nil)
	prior, pairs, err := priorFrom(dir, set, newFeatureSpace(sampleText(c), set, 0))
	if err != nil || pairs != 60*59/2 {
		t.Fatalf("%d pairs: %v", pairs, err)
	}
	if even := evenWeights(); prior.w[patternMatches] == even.w[patternMatches] || prior.w[patternMatches] >= 0 {
		t.Errorf("parts match patterns, but their weight is %g", prior.w[patternMatches])
	}
}

func music(tb testing.TB) *corpus.Corpus {
	in := must(corpus.Load(tb.Context(), []string{realdata.Path(tb, "music/profile.csv.gz")}, corpus.Options{}))(tb)
	defer in.Close()
	return in.Only(corpus.Train)
}

func TestMusic(t *testing.T) {
	tree := must(Build(t.Context(), music(t), Options{}))(t)
	for _, pair := range [][2]string{{"sound", "tones"}, {"price", "cost"}, {"mic", "microphone"}, {"cable", "cord"}, {"guitar", "neck"}} {
		if !tree.Related(pair[0], pair[1]) {
			t.Errorf("%q are not related", pair)
		}
	}
	apart := strings.Fields("guitar pedal amp strings tuner strap picks cable stand mic case sound price quality")
	for i, a := range apart {
		for _, b := range apart[:i] {
			if tree.Related(a, b) {
				t.Errorf("%s and %s are related", a, b)
			}
		}
	}
}

// manyAspects returns reviews of five sentences, over aspects whose use falls off as Zipf's law has it.
func manyAspects(aspects, mentions int) *corpus.Corpus {
	c, random := &corpus.Corpus{}, rand.New(rand.NewPCG(3, 4))
	zipf := rand.NewZipf(random, 1.1, 5, uint64(aspects-1))
	for i := range mentions {
		n := i / 4 // every aspect occurs
		if n >= aspects {
			n = int(zipf.Uint64())
		}
		var text strings.Builder
		fmt.Fprintf(&text, "the part%d of my part%d", n, n/10)
		for range 12 {
			fmt.Fprint(&text, " w", zipf.Uint64())
		}
		c.Mentions = append(c.Mentions, corpus.Mention{Review: i / 5, Text: text.String(), Aspect: fmt.Sprint("part", n)})
	}
	c.Reviews = make([]corpus.Review, mentions/5+1)
	return c
}

func BenchmarkBuild(b *testing.B) {
	for _, size := range []struct {
		name string
		load func(testing.TB) *corpus.Corpus
	}{
		{"music", music},
		{"5000 aspects", func(testing.TB) *corpus.Corpus { return manyAspects(5000, 75_000) }},
		{"50000 aspects", func(testing.TB) *corpus.Corpus { return manyAspects(50_000, 2_000_000) }},
	} {
		run := func(b *testing.B, encoder *infer.Encoder) {
			c := size.load(b)
			for b.Loop() {
				must(Build(b.Context(), c, Options{Encoder: NewNameEncoder(encoder)}))(b)
			}
			b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s/tree")
		}
		b.Run(size.name, func(b *testing.B) { run(b, nil) })
		b.Run(size.name+" with the encoder", func(b *testing.B) { run(b, defaultEncoder(b)) })
	}
}

func BenchmarkLoad(b *testing.B) {
	saved := must(json.Marshal(must(Build(b.Context(), music(b), Options{}))(b)))(b)
	for b.Loop() {
		if err := json.Unmarshal(saved, new(hierarchy.Tree)); err != nil {
			b.Fatal(err)
		}
	}
}
