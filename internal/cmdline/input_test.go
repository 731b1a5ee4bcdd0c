package cmdline

import "testing"

func TestSharesAndPairs(t *testing.T) {
	for _, text := range []string{"3,1,0.5", "3/1/.5", "3:1:0.5", "3%, 1%, 0.5%"} {
		if got, err := parseShares(text); err != nil || got != [3]float64{3, 1, 0.5} {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	if got, err := parsePairs("columns", []string{"user=critic, Text=QUOTE", "rating="}); err != nil || len(got) != 3 || got["text"] != "QUOTE" {
		t.Errorf("got %v, %v", got, err)
	}
}
