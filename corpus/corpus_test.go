package corpus

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTokens(t *testing.T) {
	for text, want := range map[string]string{
		"It ISN’T bad, I'd say!":         "it is n't bad , i 'd say !",
		"Tone &amp; finish.Only $4.50":   "tone & finish . only $ 4.50",
		"rock'n'roll o'clock 'quoted'":   "rock'n'roll o'clock ' quoted '",
		" battery_life\tcafé (built-in)": "battery_life café ( built-in )",
		"":                               "",
	} {
		if got := strings.Join(Tokens(text), " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestTokensComeBackUnchanged(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a", "N", "isn't ", "'", "’", "s", "re", "1", ".", " ", "&", "amp;", "_", "é", "\u0301", "-"})
	rapid.Check(t, func(t *rapid.T) {
		tokens := Tokens(strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), ""))
		if again := Tokens(strings.Join(tokens, " ")); !slices.Equal(again, tokens) {
			t.Fatalf("%q became %q", tokens, again)
		}
	})
}

func TestNamesAndSpans(t *testing.T) {
	if name := Name(" Battery  Life"); name != "battery_life" || Spoken(name) != "battery life" {
		t.Errorf("got %q, spoken %q", name, Spoken(name))
	}
	if s := (Span{2, 6}); s.Of("a warm tone") != "warm" || s.Empty() || !(Span{}).Empty() {
		t.Errorf("%v covers %q", s, s.Of("a warm tone"))
	}
}

func TestOnlyAndScored(t *testing.T) {
	c := &Corpus{
		Reviews: []Review{
			{User: "a", Item: "y", Split: Test}, {User: "a", Item: "x"}, {User: "b", Item: "y"},
			{User: "new", Item: "x", Split: Test}, {User: "b", Item: "new", Split: Test},
		},
		Unattached: []Mention{{Review: 0, Opinion: "heavy"}, {Review: 2, Opinion: "light"}},
	}
	mention := func(review int, aspect, opinion string) Mention {
		c.Mentions = append(c.Mentions, Mention{Review: review, Aspect: aspect, Opinion: opinion})
		return c.Mentions[len(c.Mentions)-1]
	}
	mention(1, "tone", "warm")
	mention(2, "price", "low")
	mention(0, "new", "low")
	mention(0, "tone", "new")
	known, newUser, newItem := mention(0, "tone", "low"), mention(3, "tone", "warm"), mention(4, "tone", "warm")
	want := &Corpus{
		Reviews:    c.Reviews[1:3],
		Mentions:   []Mention{{Aspect: "tone", Opinion: "warm"}, {Review: 1, Aspect: "price", Opinion: "low"}},
		Unattached: []Mention{{Review: 1, Opinion: "light"}},
	}
	if got := c.Only(Train); !reflect.DeepEqual(got, want) {
		t.Errorf("train is %+v", got)
	}
	if got := c.Scored(Test); !slices.Equal(got, []Mention{known}) {
		t.Errorf("by user, got %+v", got)
	}
	c.ByTime = true
	if got := c.Scored(Test); !slices.Equal(got, []Mention{known, newUser, newItem}) || !c.Only(Test).ByTime {
		t.Errorf("by time, got %+v", got)
	}
}
