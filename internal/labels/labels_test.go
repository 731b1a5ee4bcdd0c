package labels

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func read(t *testing.T, text string) ([]Sentence, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "labels.txt")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

func TestEachFormatGivesTheSameTriplets(t *testing.T) {
	const want = "Lid hinges@4 not tight@19 -1; lid@34 fine@41 0; | | "
	const sentence = "The Lid hinges are not tight; the lid is fine"
	for name, text := range map[string]string{
		"ASTE": "The Lid hinges are not tight ;the lid is fine#### [([1,\u00a02], [4, 5], 'NEG'), ([7], [9], 'NEU')]\r\n\r\nHello .####[]\r\n",
		"CSV":  "sentence,aspect,opinion,polarity\n" + sentence + ",lid hinge,not tight,negative\nHello.,,,\n" + sentence + ",lid,fine,0\n",
		"TSV": "Sentiment\tOpinion Term\tAspect Term\tText\n-1\tNot tight\tlid_hinges\t" + sentence + "\nNEU\tfine\tlid\t" + sentence +
			"\nNEU\tfine\tlid\t" + sentence + "\n\t\t\tHello.\n",
	} {
		sentences, err := read(t, text)
		got := ""
		for _, s := range sentences {
			for _, m := range s.Triplets {
				got += fmt.Sprintf("%s@%d %s@%d %d; ", s.Text[m.Aspect.Start:m.Aspect.End], m.Aspect.Start, s.Text[m.Opinion.Start:m.Opinion.End], m.Opinion.Start, m.Polarity)
			}
			got += "| "
		}
		if err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestReadNamesTheFault(t *testing.T) {
	const header = "sentence,aspect,opinion,polarity\n"
	for text, want := range map[string]string{
		"a b####[]":                           "no sentence with an aspect",
		"a b####[]\na b":                      "labels.txt:2: no ####",
		"a b####[([0], [2], 'POS')]":          "places among 2 tokens",
		"a b####[([0], [1], 'GOOD')]":         "not POS, NEG or NEU",
		"a b####[]\na b####[([0], [1], 'POS'": "are not like",
		"a \xff####[([0], [1], 'POS')]":       "not UTF-8",
		"a b####[([0], [1], 'POS'), ([0],)]":  "are not like",

		"sentence,aspect,polarity\nGood lid,lid,1":      "opinion",
		header + "Good lid,cord,good,1":                 `labels.txt:2: aspect "cord" is not among the words`,
		header + "Good lid,lid,good,5":                  `polarity "5" is not positive`,
		header + "Good lid,lid,good,1\n,lid,good,1":     "labels.txt:3: sentence",
		header + strings.Repeat("lid ", 600) + ",lid,,": "the limit is 2000",
	} {
		if _, err := read(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", text, err, want)
		}
	}
}
