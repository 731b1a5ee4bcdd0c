package corpus

import "testing"

func TestRatingsAsPeopleWriteThem(t *testing.T) {
	const start = "user;item;text;rating\na;x;fine;3 of 5\nb;x;good;"
	opts := Options{RatingWords: map[string]float64{"Very  good": 4, "none": 0}}
	for text, want := range map[string]float64{
		"4/5": 4, "4,5 / 5": 4.5, "2.0 out of 5 stars": 2, "Rated 4 out of 5": 4, "1 Star": 1, "4 star rating": 4,
		"9/10": 4.5, "★★★☆☆": 3, "⭐️⭐️": 2, "80%": 80, "very GOOD": 4, "None": 0,
	} {
		if got := load(t, opts, start+text).Reviews[1]; got.Rating != want || !got.Rated {
			t.Errorf("%s: got %+v, want %v", text, got, want)
		}
	}
	for _, text := range []string{"6/5", "0/0", "4/5/21", "4 or 5", "04-May", "good"} {
		refuse(t, opts, []string{start + text}, "stdin:3: rating", "is not a number")
	}
}
