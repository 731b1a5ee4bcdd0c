package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/sample"
)

func explainArgs(t *testing.T, more ...string) []string {
	t.Helper()
	return append([]string{"explain", "--model", sampleModel(t), "--user", sample.Hiker, "--item", sample.Item}, more...)
}

func TestExplainPrintsTheContractsKeys(t *testing.T) {
	got := decode[map[string]any](t, succeed(t, explainArgs(t, "--aspects", "strap, Price:2", "--json")...).stdout)
	sentences := got["sentences"].([]any)
	if len(sentences) != 3 {
		t.Fatalf("got %v", got)
	}
	for keys, object := range map[string]any{
		"user item sentences unmet cost optimal":                           got,
		"coherence representation":                                         got["cost"],
		"text original aspect opinion original_opinion sentiment reviewer": sentences[0],
	} {
		for key := range strings.FieldsSeq(keys) {
			if object.(map[string]any)[key] == nil {
				t.Errorf("no %q in %v", key, object)
			}
		}
	}
}

func TestExplainSaysWhatIsWrong(t *testing.T) {
	refuse(t, exitFailed, explainArgs(t, "--item", "B0002"), `item "B0002" is not in this model`, "seer aspects")
	refuse(t, exitFailed, []string{"explain", "--item", "x", "--model", t.TempDir()}, "is not a model")
	refuse(t, exitUsage, explainArgs(t, "--model", t.TempDir()), "this command takes one")
	refuse(t, exitFailed, explainArgs(t, "--reviews", fileWith(t, "own.csv", "user,text\na,Good.\nb,Bad.\n")), "own.csv:3", "one user's")
	refuse(t, exitUsage, []string{"explain", "--item", "x"}, "--model")
	refuse(t, exitUsage, explainArgs(t, "--aspects", "strap:two"), `"two"`)
	refuse(t, exitUsage, explainArgs(t, "--aspects", "strap:5000"), "limit")
	refuse(t, exitUsage, explainArgs(t, "--solver", "cplex"), "ilp, greedy")
	refuse(t, exitUsage, explainArgs(t, "--coherence-weight", "-1"), "weight")
	refuse(t, exitUsage, explainArgs(t, "--batch", "-"), "--user")
	refuse(t, exitDone, explainArgs(t, "--user", "nobody"), `user "nobody" is not in this model`)
	refuse(t, exitDone, explainArgs(t, "--aspects", "ziper"), "nearest names: zipper")
}

func TestExplainTakesANewUsersReviews(t *testing.T) {
	own := fileWith(t, "own.csv", "Stars;Review\n5;The fabric is tough, and I love it.\n")
	for _, flag := range [][]string{{"--reviews", own}, {"--review", "The fabric is tough, and I love it."}} {
		got := succeed(t, explainArgs(t, append(flag, "--user", "new", "--json")...)...)
		if e := decode[seer.Explanation](t, got.stdout); !e.Personal || got.stderr != "" {
			t.Errorf("%s gave %+v and said %q", flag[0], e, got.stderr)
		}
	}
}

func TestAPageMarksEditsAndKeepsTextText(t *testing.T) {
	e := &seer.Explanation{Sentences: []seer.Sentence{{
		Text: "A great \x1b[2J strap.", Original: "An excellent \x1b[2J strap.", Edited: true, OpinionSpan: [2]int{2, 7},
		Aspect: "strap", Via: seer.ViaAspect, Reviewer: "a\x1b]0;b\a",
	}}}
	var text strings.Builder
	if err := writePage(&text, func(p *page) { p.explanation(e) }); err != nil {
		t.Fatal(err)
	}
	if got := text.String(); strings.ContainsAny(got, "\x1b\a") || !strings.Contains(got, "A [great] ") || !strings.Contains(got, "edited from: An excellent") {
		t.Errorf("got %q", got)
	}
}

func TestBatchAnswersEveryLineInOrder(t *testing.T) {
	bad := map[int]string{
		7: `{"item": `, 70: `{"user":"a","item":"nothing"}`, 71: `{"item":"x","demands":{}}`,
		150: "{\"item\":\"\xff\"}", 200: strings.Repeat("[", 100_000), 201: `{"item":"` + sample.Item + `"} {}`,
	}
	const lines = 300
	var input strings.Builder
	for line := 1; line <= lines; line++ {
		good := fmt.Sprintf(`{"id":%d,"user":%q,"item":%q,"demand":{"strap":%d}}`, line, sample.Hiker, sample.Item, 1+line%3)
		input.WriteString(cmp.Or(bad[line], good) + "\r\n")
	}
	got := execute(t, input.String()+"\n", "explain", "--model", sampleModel(t), "--batch", "-")
	answers := strings.Split(strings.TrimSpace(got.stdout), "\n")
	if got.status != exitFailed || len(answers) != lines || !strings.Contains(got.stderr, "6 of 300") {
		t.Fatalf("status %d, %d answers: %s", got.status, len(answers), got.stderr)
	}
	single := decode[seer.Explanation](t, succeed(t, explainArgs(t, "--aspects", "strap", "--json")...).stdout)
	for i, text := range answers {
		line, a := i+1, decode[struct {
			ID, Line int
			Error    string
			seer.Explanation
		}](t, text)
		if bad[line] != "" && (a.Line != line || a.Error == "") || bad[line] == "" && (a.ID != line || len(a.Sentences) != 1+line%3) {
			t.Errorf("line %d: %s", line, text)
		}
		if a.ID > 0 && line%3 == 0 && !reflect.DeepEqual(a.Explanation, single) {
			t.Errorf("line %d differs from the same request alone", line)
		}
	}
}

func TestBatchAnswersBeforeItsInputEnds(t *testing.T) {
	stdin, ask := io.Pipe()
	answers, stdout := io.Pipe()
	args, status := []string{"seer", "explain", "--model", sampleModel(t), "--batch", "-"}, make(chan int)
	go func() { status <- seerProgram().Run(t.Context(), args, stdin, stdout, io.Discard) }()
	reader := bufio.NewReader(answers)
	for range 3 {
		fmt.Fprintf(ask, "{\"item\":%q}\n", sample.Item)
		if line, err := reader.ReadString('\n'); err != nil || !strings.Contains(line, `"sentences"`) {
			t.Fatalf("got %q, %v", line, err)
		}
	}
	if ask.Close(); <-status != exitDone {
		t.Error("the batch failed")
	}
}

func TestRecommend(t *testing.T) {
	args := []string{"recommend", "--model", sampleModel(t), "--user", sample.Hiker, "--top", "2"}
	got := decode[struct{ Items []seer.Recommendation }](t, succeed(t, append(args, "--json")...).stdout)
	if len(got.Items) != 2 || !strings.Contains(succeed(t, args...).stdout, got.Items[1].Explanation.Sentences[0].Original) {
		t.Errorf("got %+v", got)
	}
	refuse(t, exitUsage, append(args, "--top", "0"), "top is 0")

	first, second := got.Items[0].Item, got.Items[1].Item
	for _, candidates := range [][]string{
		{"--candidates", "none, " + second},
		{"--candidates-file", fileWith(t, "ids.txt", "none\r\n"+second+"\r\n")},
		{"--candidates-file", "-"},
		{"--candidates-file", fileWith(t, "top.csv", "user_id,item_id\nhana,none\nother,"+first+"\nhana,"+second+"\n")},
	} {
		out := execute(t, "none\n"+second, append(args, append(candidates, "--json")...)...)
		if among := decode[seer.Ranking](t, out.stdout); !reflect.DeepEqual(among.Items, got.Items[1:]) || !strings.Contains(out.stderr, "left out 1 candidate") {
			t.Errorf("%q gave %+v and said %q", candidates, among, out.stderr)
		}
	}
	refuse(t, exitFailed, append(args, "--candidates", "ids.txt"), "--candidates-file")
	refuse(t, exitFailed, append(args, "--candidates", ""), "no candidate")
	refuse(t, exitFailed, append(args, "--candidates-file", fileWith(t, "top.csv", "uid,iid\n1,2\n")), "no item column")
}

func TestDemoGivesTwoUsersDifferentExplanations(t *testing.T) {
	got := decode[struct{ Explanations []seer.Explanation }](t, succeed(t, "demo", "--json").stdout).Explanations
	if len(got) != 2 || got[0].Item != got[1].Item || got[0].Text() == got[1].Text() {
		t.Errorf("got %+v", got)
	}
}
