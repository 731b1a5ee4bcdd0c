package corpus

import (
	"context"
	"encoding/csv"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/seer-toolkit/seer/internal/plain"
)

const authorsProfile = `,reviewerID,asin,overall,unixReviewTime,aspect,aspect_pos,opinion,opinion_pos,sentiment,sentence,sentence_len,sentence_count
0,a,x,5.0,100,battery_life,1.0,long,3.0,1,the battery_life is long,4,1
1,'=b,x,2.0,200,lid,,loose,9,-1.0,'- loose lid,3,1
2,a,x,5.0,100,case,0,red,2,0,case is red,3,1
2,a,x,5.0,100,case,0,red,2,0,case is red,3,1
`

func TestAuthorsProfileIsTakenAsItIs(t *testing.T) {
	in := load(t, Options{}, authorsProfile)
	red := Mention{Text: "case is red", Aspect: "case", Opinion: "red", AspectSpan: Span{0, 4}, OpinionSpan: Span{8, 11}}
	want := []Mention{
		{Text: "the battery_life is long", Aspect: "battery_life", Opinion: "long", AspectSpan: Span{4, 16}, OpinionSpan: Span{20, 24}, Polarity: 1},
		{Review: 1, Text: "'- loose lid", Aspect: "lid", Opinion: "loose", Polarity: -1},
		red, red,
	}
	reviews := []Review{{"a", "x", 5, true, 100, Train}, {"'=b", "x", 2, true, 200, Train}}
	if !in.Profile || !slices.Equal(in.Mentions, want) || !slices.Equal(in.Reviews, reviews) || textsOf(t, in) != nil {
		t.Errorf("got %+v", in.Corpus)
	}
}

func writeProfile(tb rapid.TB, c *Corpus) string {
	var b strings.Builder
	w := NewProfileWriter(&b, c.ByTime)
	for _, m := range c.Mentions {
		if err := w.Write(c.Reviews[m.Review], m); err != nil {
			tb.Fatal(err)
		}
	}
	if err := w.Flush(); err != nil {
		tb.Fatal(err)
	}
	return b.String()
}

// checkRoundTrip needs every review to have a mention, with the first ones in order.
func checkRoundTrip(tb rapid.TB, c *Corpus) {
	profile := writeProfile(tb, c)
	in, err := Load(context.Background(), []string{"-"}, Options{Stdin: strings.NewReader(profile), Shares: Shares{1, 0, 0}})
	if err != nil {
		tb.Fatal(err)
	}
	defer in.Close()
	if !slices.Equal(in.Reviews, c.Reviews) || !slices.Equal(in.Mentions, c.Mentions) || in.ByTime != c.ByTime {
		tb.Fatalf("%.2000s came back changed", profile)
	}
}

func TestProfileRoundTrip(t *testing.T) {
	runes := rapid.RuneFrom([]rune("aÉ😀 '=+-@,;\"\t\r\n&"))
	word := rapid.Map(rapid.StringOf(runes), func(s string) string { return strings.TrimSpace(s + "w") })
	rapid.Check(t, func(t *rapid.T) {
		c := &Corpus{ByTime: rapid.Bool().Draw(t, "by time")}
		for i, user := range rapid.SliceOfNDistinct(word, 1, 3, rapid.ID).Draw(t, "users") {
			r := Review{User: user, Item: word.Draw(t, "item"), Time: rapid.Int64Range(-1e9, 1e10).Draw(t, "time"), Split: Split(rapid.IntRange(0, 2).Draw(t, "split"))}
			if r.Rated = rapid.Bool().Draw(t, "rated"); r.Rated {
				r.Rating = rapid.Float64Range(-10, 100).Draw(t, "rating")
			}
			c.Reviews = append(c.Reviews, r)
			before, aspect, opinion := rapid.StringOf(runes).Draw(t, "before"), word.Draw(t, "aspect"), word.Draw(t, "opinion")
			end := len(before) + len(aspect)
			c.Mentions = append(c.Mentions, Mention{
				Review: i, Text: before + aspect + opinion + before, Offset: rapid.IntRange(0, maxText).Draw(t, "offset"),
				Aspect: Name(aspect), AspectSpan: Span{len(before), end}, Opinion: Name(opinion), OpinionSpan: Span{end, end + len(opinion)},
				Polarity: rapid.Int8Range(-1, 1).Draw(t, "polarity"), Negated: rapid.Bool().Draw(t, "negated"),
				Scores: Scores{Confidence: rapid.Float32Range(0, 1).Draw(t, "confidence"), Unsafe: rapid.Float32Range(0, 1).Draw(t, "unsafe")},
			})
		}
		checkRoundTrip(t, c)
		records, err := csv.NewReader(strings.NewReader(writeProfile(t, c))).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		for _, record := range records {
			for _, column := range []int{userColumn, itemColumn, aspectColumn, opinionColumn, sentenceColumn, originalColumn} {
				if cell := strings.TrimLeft(record[column], " \n"); plain.Cell(cell) != cell {
					t.Fatalf("%q would run as a formula", record[column])
				}
			}
		}
	})
}

func TestWrittenProfile(t *testing.T) {
	const text = "-- Easy to use, the built-in Tuners aren’t loud &amp; clear"
	c := &Corpus{Reviews: []Review{{User: "a", Item: "x", Time: 7, Split: Test}}, Mentions: []Mention{
		{Text: text, Offset: 9, Aspect: "built-in_tuner", AspectSpan: Span{20, 35}, Opinion: "easy_to_use", OpinionSpan: Span{3, 14}, Polarity: 1, Scores: Scores{0.9, 0.75, 0.5, 1e-6}},
		{Text: "Too heavy", Aspect: "weight", Opinion: "heavy", OpinionSpan: Span{4, 9}, Polarity: -1},
	}}
	want := profileHeader + `
a,x,,7,built-in_tuner,4,easy_to_use,1,1,"'-- easy_to_use , the built-in_tuners are n't loud & clear",10,test,user,"'` + text + `",9,20,35,3,14,0,1,0.9,0.75,0.5,1e-06
a,x,,7,weight,,heavy,1,-1,too heavy,2,test,user,Too heavy,0,0,0,4,9,0,1,,,,
`
	if got := writeProfile(t, c); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	checkRoundTrip(t, c)
	for _, m := range []Mention{{Text: "a", Opinion: "a"}, {Text: "a", Aspect: "a", Opinion: "a", AspectSpan: Span{0, 2}}} {
		if NewProfileWriter(io.Discard, false).Write(Review{}, m) == nil {
			t.Errorf("%+v was written", m)
		}
	}
}

func TestBadProfiles(t *testing.T) {
	const good = "a,x,5,1,tone,0,warm,1,1,tone warm,2,train,user,Töne warm,0,0,5,6,10,0,1,0.9,,,\n"
	for _, c := range [][3]string{
		{"train", "holdout", `stdin:3: split "holdout"`},
		{"train", "test", `item "x" by user "a" in both train and test`},
		{"6,10", "6,11", `opinion_end "11" is no place`},
		{"0,5,6", "2,5,6", `aspect_start "2" is no place`},
		{"6,10", "10,6", "ends before it starts"},
		{"6,10", "6.5,10", "not a whole number"},
		{"0.9", "90", `confidence "90" is not a probability`},
		{"10,0", "10,maybe", "is not 0 or 1"},
		{"1,tone,", "1,,", `aspect "" is empty`},
		{"1,1,tone", "1,good,tone", `sentiment "good" is not a number`},
	} {
		refuse(t, Options{}, []string{profileHeader + "\n" + good + strings.Replace(good, c[0], c[1], 1)}, c[2])
	}
	refuse(t, Options{SkipBad: true}, []string{authorsProfile, profileHeader + "\n" + good}, "2:2: some of the profiles have a split")
	refuse(t, Options{SkipBad: true}, []string{authorsProfile, "user,item,text\na,x,fine"}, "cannot be read together")
	refuse(t, Options{}, []string{strings.Replace(authorsProfile, "sentence,", "words,", 1)}, "no sentence column")
}
