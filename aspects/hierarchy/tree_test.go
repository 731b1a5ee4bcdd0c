package hierarchy

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
)

func smallTree() *Tree {
	return newTree([]Node{
		{Name: "product"},
		{Name: "sound", Aspects: []string{"sound", "tone", "sounds"}},
		{Name: "noise", Aspects: []string{"noise"}, Parent: 1},
		{Name: "hum", Aspects: []string{"hum"}, Parent: 2},
		{Name: "room", Aspects: []string{"room"}, Parent: 1, Unsure: true},
		{Name: "echo", Aspects: []string{"echo"}, Parent: 4},
		{Name: "price", Aspects: []string{"price"}},
		{Name: "battery", Aspects: []string{"batteries"}},
		{Name: "strap", Aspects: []string{"strap"}},
	})
}

func TestLookups(t *testing.T) {
	tree := smallTree()
	for _, c := range []struct {
		got  []string
		want string
	}{
		{tree.Forms("Sounds"), "sound sounds"},
		{tree.Synonyms("sound"), "tone"},
		{tree.Synonyms("cost"), "price"},
		{tree.Children("tone"), "noise"},
		{tree.Descendants("sound"), "noise hum"},
		{tree.Descendants("product"), "sound tone sounds noise hum room echo price batteries strap"},
		{tree.Descendants("unheard of"), ""},
		{tree.Suggest("suond", 3), "sound"},
		{tree.Suggest("battery door", 3), "batteries"},
		{tree.Suggest("xylophone", 3), ""},
	} {
		if got := strings.Join(c.got, " "); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
	for pair, want := range map[[2]string]bool{
		{"tone", "hum"}: true, {"hum", "sound"}: true, {"room", "echo"}: true,
		{"sound", "room"}: false, {"sound", "echo"}: false, {"product", "price"}: false, {"price", "unknown"}: false,
	} {
		if tree.Related(pair[0], pair[1]) != want {
			t.Errorf("Related(%q) is not %t", pair, want)
		}
	}
}

func TestExtend(t *testing.T) {
	tree := smallTree()
	extended := tree.Extend([]string{"battery_life", "battery_strap", "battery_door", "cost", "straps", "zebra", "sound"})
	for name, want := range map[string]string{"battery_life": "battery", "battery_strap": "strap", "battery_door": "", "zebra": ""} {
		if got, _ := extended.Parent(name); got != want || !slices.Equal(extended.Forms(name), []string{name}) {
			t.Errorf("%s is under %q, want %q", name, got, want)
		}
	}
	if got := slices.Concat(extended.Synonyms("price"), extended.Forms("strap"), extended.Forms("sound")); strings.Join(got, " ") != "cost strap straps sound sounds" {
		t.Errorf("got %q", got)
	}
	if len(tree.Forms("strap")) != 1 || len(tree.nodes) != len(smallTree().nodes) {
		t.Error("the first tree changed")
	}
}

func TestDamagedTreesAreRefused(t *testing.T) {
	for _, text := range []string{`{}`, `null `, `{"nodes":[{"parent":1},{}]}`, `{"nodes":[{},{"parent":1}]}`, `{"nodes":[{},{"parent":-1}]}`} {
		if json.Unmarshal([]byte(text), new(Tree)) == nil {
			t.Errorf("%s was read", text)
		}
	}
}

func smallSummary() *Summary {
	return smallTree().RollUp([]corpus.Tally{
		{Aspect: "tone", Positive: 3},
		{Aspect: "hum", Negative: 2, Neutral: 1, Example: "It hums."},
		{Aspect: "echo", Positive: 9},
		{Aspect: "novelty", Positive: 1},
	})
}

func TestRollUp(t *testing.T) {
	var got []string
	for depth, s := range smallSummary().Prune(1).All {
		got = append(got, strings.Repeat(">", depth)+s.Name)
		if s.Name == "sound" && (s.Own != 3 || s.Mentions != 6 || s.Sentiment != 0.2 || s.Synonyms[0] != "tone") ||
			s.Name == "noise" && (s.Own != 0 || s.Sentiment != -1 || s.Example != "It hums.") ||
			s.Name == "product" && s.Mentions != 16 {
			t.Errorf("got %+v", s)
		}
	}
	if want := "product >sound >>room >>>echo >>noise >>>hum >novelty"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if top := smallSummary().Prune(7).Children; len(top) != 1 || top[0].Name != "room" || top[0].Unsure {
		t.Errorf("a guess whose parent is pruned should move up: %+v", top)
	}
}

func TestRegroup(t *testing.T) {
	outline := must(ReadOutline(fileWith(t, "o.txt", "shoe\n  leather\n  comfort\n")))(t)
	tree := outline.Extend([]string{"cushioning", "tone", "hiss", "noise", "color", "webcam", "finish"}).Regroup()
	for aspect, want := range map[string]string{
		"cushioning": "comfort",
		"hiss":       "noise",
		"noise":      "tone",       // the corpus's word for sound
		"color":      "appearance", // a heading, which nobody named
		"appearance": "",
		"webcam":     "", // "camera" is no heading
		"finish":     "", // it has other meanings
		"leather":    "", // the outline has placed it
	} {
		if got, _ := tree.Parent(aspect); got != want {
			t.Errorf("%s is under %q, want %q", aspect, got, want)
		}
	}
	if got := tree.Synonyms("sound"); !slices.Equal(got, []string{"tone"}) {
		t.Errorf("sound has the synonyms %q", got)
	}
	if err := json.Unmarshal(must(json.Marshal(tree))(t), new(Tree)); err != nil {
		t.Error(err)
	}
}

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
