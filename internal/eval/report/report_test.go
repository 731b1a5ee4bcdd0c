package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"html"
	"math"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/internal/eval"
	"github.com/seer-toolkit/seer/internal/sample"
	"github.com/seer-toolkit/seer/internal/text/screen"
	"github.com/seer-toolkit/seer/train"
)

// markup is put into the model's name and its ids, and heart into its sentences,
// since one with a tag is never shown.
const markup, heart = "<u>x</u>", "<3"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type sampleReview struct {
	User   string `json:"reviewerID"`
	Item   string `json:"asin"`
	Rating int    `json:"overall"`
	Time   int64  `json:"unixReviewTime"`
	Text   string `json:"reviewText"`
}

func sampleReviews(t *testing.T) (reviews []sampleReview) {
	for decoder := json.NewDecoder(sample.Reviews()); decoder.More(); {
		reviews = append(reviews, sampleReview{})
		must(t, decoder.Decode(&reviews[len(reviews)-1]))
	}
	return reviews
}

func TestPageIsWholeAndSafeToShare(t *testing.T) {
	reviews := sampleReviews(t)
	for i := range reviews {
		r := &reviews[i]
		r.User, r.Item = r.User+"shopper-id", r.Item+markup+"\x1b\u202e"
		if r.Text = strings.ReplaceAll(r.Text, ".", " "+html.EscapeString(heart)+"."); i%2 == 1 {
			r.Text = strings.ReplaceAll(r.Text, ".", ", ring 415-555-0132.")
		}
	}
	page, _ := pageOf(t, reviews)
	if tables := regexp.MustCompile(`Table \d`).FindAllString(page, -1); len(tables) != 6 || !slices.IsSorted(tables) {
		t.Errorf("the tables are %q", tables)
	}
	for _, want := range []string{
		"Weakest:", "What to try:", "published, from other data", "0.251 / 0.151", "512,703",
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

// pageOf trains a model on some reviews, and returns its report and its folder.
func pageOf(t *testing.T, reviews []sampleReview) (page, dir string) {
	t.Helper()
	var lines, text bytes.Buffer
	for _, review := range reviews {
		must(t, json.NewEncoder(&lines).Encode(review))
	}
	dir, opts := filepath.Join(t.TempDir(), "model"), train.Options{Seed: 1}
	opts.Network.Epochs = 2
	must(t, train.FitReader(t.Context(), &lines, dir, opts))
	must(t, Write(t.Context(), &text, dir, Options{Name: strings.Repeat(markup, 10)}))
	return text.String(), dir
}

func TestFiguresFromTooFewCasesAreDashes(t *testing.T) {
	page, _ := pageOf(t, sampleReviews(t)[:14])
	page = regexp.MustCompile(`(?s)<style>.*</style>|class="published">[^<]*|<figure.*?</figure>|<article.*?</article>`).ReplaceAllString(page, "")
	if found := regexp.MustCompile(`.{0,80}(\d\.\d{3}|\d%<|NaN)`).FindString(page); found != "" || strings.Contains(page, `aria-label="similarity`) {
		t.Errorf("the page has the figure %q", found)
	}
	for _, want := range []string{"too little data to tell", "6 not measured", "not measured: there are too few"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestVerdictFollowsTheChecks(t *testing.T) {
	for _, c := range []struct {
		reviews int
		grades  []grade
		want    grade
		weakest string
	}{
		{500, []grade{good, good, good, unknown}, good, ""},
		{500, []grade{good, good, fair, good}, good, "2"},
		{500, []grade{fair, good, good, good}, fair, "0"},
		{500, []grade{good, fair, good, weak}, fair, "3"},
		{500, []grade{good, weak, good, weak}, weak, "1"},
		{500, []grade{weak, good, good, good}, weak, "0"},
		{20, []grade{good, good, good, good}, unknown, ""},
	} {
		checks := make([]check, len(c.grades))
		for i, g := range c.grades {
			checks[i] = check{Question: strconv.Itoa(i), Grade: g}
		}
		if v := verdictOf(c.reviews, checks); v.Grade != c.want || cmp.Or(v.Weakest, new(check)).Question != c.weakest {
			t.Errorf("%v on %d reviews give %+v", c.grades, c.reviews, v)
		}
	}
}

func TestAMethodThatIsAheadIsMarked(t *testing.T) {
	one := func(m eval.Measure, value eval.Figure) map[eval.Measure]eval.Figure {
		return map[eval.Measure]eval.Figure{m: value}
	}
	for _, c := range []struct {
		measure            eval.Measure
		value, p, reverseP eval.Figure
		want               string
	}{
		{eval.RougeL, 0.6, 0.99, 0.01, clearlyAhead},
		{eval.RougeL, 0.6, 0.7, 0.3, ahead},
		{eval.PolarityAgreement, 0.6, 1, 1, ahead}, // the two never differ where both apply
		{eval.RougeL, 0.4, 0.01, 0.99, clearlyBehind},
		{eval.RougeL, 0.4, 0.3, 0.7, ""},
		{eval.RougeL, 0.5001, 0.99, 0.01, ""},
		{eval.SameAsOther, 0.4, 0.99, 0.01, clearlyAhead},
		{eval.RougeL, eval.Unmeasured, eval.Unmeasured, eval.Unmeasured, ""},
		{eval.Words, 30, 0, 0, ""},
	} {
		method := &eval.Figures{Values: one(c.measure, c.value), PValues: one(c.measure, c.p), ReversePValues: one(c.measure, c.reverseP)}
		if got := markOf(&eval.Figures{Values: one(c.measure, 0.5)}, method, c.measure); got != c.want {
			t.Errorf("%+v has the mark %q", c, got)
		}
	}
}

func TestEveryMethodIsIntroduced(t *testing.T) {
	for _, name := range eval.KnownMethods(eval.Stated) {
		if methodMeanings[name] == "" {
			t.Errorf("the page does not say what %s is", name)
		}
	}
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
	must(t, json.Unmarshal(publishedJSON, &paper))
	for measure, rows := range paper.Figures {
		for name, values := range rows {
			if len(values) != len(paper.Categories) {
				t.Errorf("%s of %s has %d figures", measure, name, len(values))
			}
		}
	}
}
