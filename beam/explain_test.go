package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/batch"
	"github.com/seer-toolkit/seer/internal/sample"
)

// answerHere returns the good and the bad lines of `seer explain --batch`.
func answerHere(t *testing.T, job batch.Job) (answers, bad string) {
	job.Model = must(seer.Open(sampleModel()))
	defer job.Model.Close()
	var all, good, failed strings.Builder
	_ = job.Run(t.Context(), &all) // bad rows make it fail
	for line := range strings.Lines(all.String()) {
		if fromJSON[struct{ Error string }](line).Error != "" {
			failed.WriteString(line)
		} else {
			good.WriteString(line)
		}
	}
	return good.String(), failed.String()
}

// requestTable returns rows of which every other is about one item, and every thousandth is bad.
func requestTable(rows int) string {
	reviews := slices.Collect(strings.Lines(sampleText()))
	table := []string{"user,item,rank"}
	for i := range rows {
		review := fromJSON[struct{ ReviewerID, Asin string }](reviews[i*7%len(reviews)])
		switch {
		case i%2000 == 999:
			review.Asin = "no-such-item"
		case i%2000 == 1999:
			review.Asin += ",one,cell,too,many"
		case i%2 == 0:
			review.Asin = sample.Item
		}
		table = append(table, fmt.Sprintf("%s,%s,%d", review.ReviewerID, review.Asin, i))
	}
	return strings.Join(table, "\n") + "\n"
}

func TestExplainAnswersAsOneProcessDoes(t *testing.T) {
	const rows = partRows + 100
	requests, out := fileWith(t, "requests.csv", requestTable(rows)), filepath.Join(t.TempDir(), "answers.jsonl")
	got := launch(t, append([]string{"explain", "--model", sampleModel(), "--batch", requests, "--out", out, "--json", "--sentences", "2", "--sentence-weight", "0"}, inWorkerProcess()...)...)
	answers, bad := answerHere(t, batch.Job{Path: requests, Defaults: seer.Request{Options: seer.Options{Sentences: 2, SentenceWeight: new(0.0)}}})
	report := fromJSON[explainReport](got.stdout)
	if textOf(out) != answers || textOf(report.BadFile) != bad {
		t.Errorf("the outputs differ from those of one process; the bad rows are %s", textOf(report.BadFile))
	}
	if report.Answered != rows-4 || report.Bad != 4 || !strings.Contains(got.stderr, "requests.csv:1001: item \"no-such-item\"") || strings.Count(got.stderr, "\n") != 2 {
		t.Errorf("it reported %+v, and said %s", report, got.stderr)
	}
	for _, path := range []string{out, report.BadFile} {
		if mode := must(os.Stat(path)).Mode().Perm(); mode != 0o600 {
			t.Errorf("private requests gave an output of mode %v", mode)
		}
	}
	wantFiles(t, filepath.Dir(out), "answers.bad.jsonl", "answers.jsonl")
}

func TestExplainTakesJSONAndReplacesItsOwnOutputs(t *testing.T) {
	requests := fileWith(t, "requests.jsonl", fmt.Sprintf(`{"user":%q,"item":%q,"demand":{"straps":2},"page":7}`+"\n{\"item\":\n"+`{"item":%[2]q,"sentences":1}`, sample.Hiker, sample.Item))
	dir := t.TempDir()
	command := []string{"explain", "--model", sampleModel(), "--pass", "page", "--out", dir + "/out", "--bad", dir + "/bad", "--batch"}
	succeed(t, append(command, requests)...)
	if answers, bad := answerHere(t, batch.Job{Path: requests, Pass: []string{"page"}}); textOf(dir+"/out") != answers || textOf(dir+"/bad") != bad || !strings.Contains(bad, "requests.jsonl:2: ") {
		t.Errorf("got %s and %s", textOf(dir+"/out"), textOf(dir+"/bad"))
	}
	before := textOf(dir + "/out")
	refuse(t, 1, "no request could be answered", append(command, fileWith(t, "wrong.csv", "user,item\nu,nothing\n"))...)
	refuse(t, 1, "--columns", append(command, fileWith(t, "other.csv", "a,b\n1,2\n"))...)
	if textOf(dir+"/out") != before {
		t.Error("a failed job changed the output")
	}
	succeed(t, append(command, fileWith(t, "empty.csv", "user,item\n"))...)
	if left := textOf(dir+"/out") + textOf(dir+"/bad"); left != "" {
		t.Errorf("an empty batch left %s", left)
	}
}

func TestAHotItemIsSpreadOverGroups(t *testing.T) {
	const rows = 5 * groupRows
	work := workFolder(t.TempDir())
	job := &batch.Job{Path: fileWith(t, "requests.csv", "user,item\n"+strings.Repeat(strings.Repeat("u,hot\n", 63)+"u,cold\n", rows/64))}
	sizes, coldGroups := map[int]int{}, map[int]bool{}
	for part := range must(putRequests(t.Context(), work, job, new(downloads), new(int))) {
		if err := (&groupStep{work, groupCount(rows)}).ProcessElement(t.Context(), part, func(group int, row []byte) {
			if sizes[group]++; strings.Contains(string(row), "cold") {
				coldGroups[group] = true
			}
		}); err != nil {
			t.Fatal(err)
		}
	}
	for _, size := range sizes {
		if size > groupRows+maxRun || len(coldGroups) != 1 {
			t.Fatalf("the groups have %v rows, and the rare item is in %v", sizes, coldGroups)
		}
	}
}
