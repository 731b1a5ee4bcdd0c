package report

import (
	"bytes"
	"encoding/json"
	"html"
	"io"
	"math"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/internal/sample"
	"github.com/seer-toolkit/seer/internal/text/screen"
	"github.com/seer-toolkit/seer/train"
)

// markup is put into the model's name and its ids, and heart into its sentences,
// since one with a tag is never shown.
const markup, heart = "<u>x</u>", "<3"

func TestPageIsWholeAndSafeToShare(t *testing.T) {
	var reviews bytes.Buffer
	n := 0
	for decoder := json.NewDecoder(sample.Reviews()); decoder.More(); {
		var review map[string]any
		if err := decoder.Decode(&review); err != nil {
			t.Fatal(err)
		}
		review["reviewerID"] = review["reviewerID"].(string) + "shopper-id"
		review["asin"] = review["asin"].(string) + markup + "\x1b\u202e"
		review["reviewText"] = strings.ReplaceAll(review["reviewText"].(string), ".", " "+html.EscapeString(heart)+".")
		if n++; n%2 == 0 {
			review["reviewText"] = strings.ReplaceAll(review["reviewText"].(string), ".", ", ring 415-555-0132.")
		}
		if err := json.NewEncoder(&reviews).Encode(review); err != nil {
			t.Fatal(err)
		}
	}
	page := pageOf(t, &reviews)
	for _, want := range []string{
		"Table 2", "Table 3", "Table 4", "Table 5", "Table 6", "Table 7", "published, from other data", "0.251 / 0.151", "512,703",
		"<polyline", "What the user wrote", "<mark>", `<summary class="node">`, "&lt;u&gt;x&lt;/u&gt;", "&lt;3.</p>", "</html>", screen.Removed,
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	// ZgotmplZ is what html/template leaves for a value that it refuses.
	if found := regexp.MustCompile(`555-0132|shopper-id|<u>|<3|\x1b|\x{202e}|<script|<link|src=|href="[^#]|url\(|NaN|\bInf\b|ZgotmplZ`).FindString(page); found != "" {
		t.Errorf("the page has %q", found)
	}
}

func pageOf(t *testing.T, reviews io.Reader) string {
	t.Helper()
	dir, opts := filepath.Join(t.TempDir(), "model"), train.Options{Seed: 1}
	opts.Network.Epochs = 2
	if err := train.FitReader(t.Context(), reviews, dir, opts); err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	if err := Write(t.Context(), &page, dir, Options{Name: markup}); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func TestAxisHoldsItsValuesAndLabelsItsTicks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 1000 {
		scale := math.Pow(10, float64(random.IntN(5)-3))
		values := []float64{scale * random.Float64(), scale * random.Float64(), 0}[random.IntN(3):]
		a := newAxis(values, 0.001, 100, 300)
		if low, high := a.place(slices.Min(values)), a.place(slices.Max(values)); !(low >= 100 && high <= 300) || len(a.Ticks) < 2 || len(a.Ticks) > mostTicks+1 {
			t.Fatalf("%v lie from %v to %v on %+v", values, low, high, a)
		}
		for _, tick := range a.Ticks {
			if value, err := strconv.ParseFloat(tick.Label, 64); err != nil || math.Abs(a.place(value)-tick.At) > 0.11 || len(tick.Label) > 6 {
				t.Fatalf("%v get the tick %+v", values, tick)
			}
		}
	}
}

func TestPublishedFiguresHaveEveryCategory(t *testing.T) {
	var paper published
	if err := json.Unmarshal(publishedJSON, &paper); err != nil {
		t.Fatal(err)
	}
	for measure, rows := range paper.Figures {
		for name, values := range rows {
			if len(values) != len(paper.Categories) {
				t.Errorf("%s of %s has %d figures", measure, name, len(values))
			}
		}
	}
}
