package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// extractFrom returns the command line that writes the profile of a file with
// this content to standard output.
func extractFrom(t *testing.T, content string, flags ...string) []string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "reviews.csv")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return append([]string{"extract", path, "--out", "-"}, flags...)
}

func TestInputFlags(t *testing.T) {
	const content = "Reviews, May\ncritic;item;quote;date\n" +
		"Zo\xeb;x;The strap is comfortable.;03/04/2021\n" +
		"bo;x;The strap is flimsy.;04/04/2021\n" +
		"bo;x;The strap is great.;02/04/2021\n" +
		"cy;x;Too;many;\x1b[2Jcells\n" +
		"di;x;;\n"
	// Each error names the next flag that the file needs.
	var flags []string
	for _, step := range [][]string{
		{`reviews.csv:2: no text column; the columns found are "critic", "item", "quote", "date"`, "--columns", "user=critic,text=quote"},
		{"reviews.csv:3: bytes that are not UTF-8", "--encoding", "windows-1252"},
		{"reviews.csv:6: the row has 5 cells", "--skip-bad"},
		{`reviews.csv:3: time "03/04/2021"`, "--dates", "day-first"},
	} {
		refuse(t, exitFailed, extractFrom(t, content, flags...), step[0], step[1])
		flags = append(flags, step[1:]...)
	}
	got := succeed(t, extractFrom(t, content, slices.Concat(flags, []string{"--split", "50,0,50"})...)...)
	for _, want := range []string{
		"read 5 rows from", "(csv, user=critic, item=item, time=date, text=quote), passing over 1 line above the header",
		"dropped 1 row as malformed, 1 row with no text, 1 row for the same user's latest",
		"reviews.csv:6: ", "kept 2 reviews of 1 item by 2 users", "no rating in 2 reviews", "1 train, 0 validation, 1 test",
	} {
		if !strings.Contains(got.stderr, want) {
			t.Errorf("want %q in %s", want, got.stderr)
		}
	}
	if !strings.Contains(got.stdout, "Zoë,x,,1617408000,strap") || strings.Contains(got.stdout, "great") {
		t.Errorf("the profile is %s", got.stdout)
	}
	refuse(t, exitFailed, extractFrom(t, content, append(flags, "--min-reviews", "5")...), "too few reviews")
}

func TestInputFromStdin(t *testing.T) {
	got := execute(t, "user,item,text\na,x,The strap is comfortable.\n", "extract", "--out", "-")
	if got.status != exitDone || !strings.Contains(got.stderr, "read 1 row from stdin") || !strings.Contains(got.stderr, "order of the rows") {
		t.Errorf("got %+v", got)
	}
}

func TestWrongInputFlags(t *testing.T) {
	for flag, value := range map[string]string{
		"--columns": "critic", "--encoding": "klingon", "--dates": "never", "--split": "80,20", "--min-reviews": "0",
	} {
		refuse(t, exitUsage, extractFrom(t, "", flag, value), flag, value)
	}
	refuse(t, exitFailed, []string{"extract", "missing.csv", "--out", "-"}, "missing.csv: no such file")
}

func TestSplitAndColumnsFlags(t *testing.T) {
	for flag, values := range map[string][]string{
		"--split":        {"", "80,20", "1,1,1,1", "0,0,0", "1,-1,1", "1,nan,1", "inf,1,1", "a,b,c", "1,1,1x"},
		"--rating-words": {"good", "good=high", "good=nan"},
		"--columns":      {"", "user", "who=x", "text=", "user=a,user=b"},
	} {
		for _, value := range values {
			refuse(t, exitUsage, []string{"extract", "unread.csv", "--out", "-", flag, value}, flag)
		}
	}
}

func TestAnIDWrittenAsAFloatIsNamed(t *testing.T) {
	model := t.TempDir() + "/m"
	raw := fileWith(t, "r.csv", "item,text\n52.0,The lid is sturdy.\n53.0,The lid is flimsy.\n")
	if said := succeed(t, "train", raw, "--out", model).stderr; !strings.Contains(said, `"53.0" keep their`) {
		t.Errorf("train said %s", said)
	}
	refuse(t, exitFailed, []string{"explain", "--model", model, "--item", "52"}, `but "52.0" is`)
}
