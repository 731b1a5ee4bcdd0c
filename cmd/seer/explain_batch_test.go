package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
)

// numberedModel has the users 1 to 3 and the items 10 and 20, of which the first has a title.
func numberedModel(t *testing.T) string {
	t.Helper()
	reviews := "user,item,rating,text\n"
	for _, user := range []string{"1", "2", "3"} {
		reviews += user + ",10,5,The strap is great.\n" + user + ",20,2,The zipper is flimsy.\n"
	}
	dir := filepath.Join(t.TempDir(), "model")
	succeed(t, "train", fileWith(t, "reviews.csv", reviews), "--out", dir, "--epochs", "1", "--items", fileWith(t, "items.csv", "item,title\n10,Leather Strap\n"))
	return dir
}

func TestTitlesAreShownAndSearched(t *testing.T) {
	model := numberedModel(t)
	for _, c := range []struct{ command, want string }{
		{"explain --item 10", "Leather Strap\n"},
		{"explain --item 10 --json", `"item":"10","title":"Leather Strap"`},
		{"recommend", "Leather Strap\n"},
		{"aspects --items --search STRAP", "10  Leather Strap\n"},
		{"aspects --items --search 20 --json", `{"items":["20"]}`},
	} {
		if got := succeed(t, append(strings.Fields(c.command), "--model", model)...).stdout; !strings.Contains(got, c.want) {
			t.Errorf("%s gave %q, want %q in it", c.command, got, c.want)
		}
	}
}

func TestBatchTakesARecommendersOutput(t *testing.T) {
	model := numberedModel(t)
	batch := func(path string, flags ...string) []string {
		return append([]string{"explain", "--model", model, "--batch", path}, flags...)
	}
	answer := strings.TrimPrefix(succeed(t, "explain", "--model", model, "--user", "1", "--item", "20", "--json").stdout, "{")

	type pair struct {
		User  int64   `parquet:"user_id"`
		Item  float64 `parquet:"item_id"`
		Score float32 `parquet:"score"`
		Code  string  `parquet:"code"`
		Note  *string `parquet:"note"`
	}
	shards := t.TempDir()
	if err := parquet.WriteFile(filepath.Join(shards, "part-0.parquet"), []pair{{1, 20, 0.25, "7", nil}}); err != nil {
		t.Fatal(err)
	}
	partitioned := t.TempDir()
	if err := os.CopyFS(filepath.Join(partitioned, "user=1"), os.DirFS(filepath.Dir(fileWith(t, "part-0.json", `{"item":20}`)))); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		args   []string
		passed string
	}{
		{batch(fileWith(t, "a.csv", "\ufeffuser_id,item_id,score,code\r\n1,20,0.25,007\r\n")), `"score":0.25,"code":"007",`},
		{batch(fileWith(t, "pandas.csv", ",user,item,title,id\n0,1.0,20.0,\"A, b\",\n")), `"input_title":"A, b","id":null,`},
		{batch(fileWith(t, "a.tsv", "uid\tiid\n1\t20\n"), "--columns", "user=uid,item=iid"), ``},
		{batch(shards), `"score":0.25,"code":"7","note":null,`},
		{batch(partitioned), ``},
		{batch(fileWith(t, "a.jsonl", `{"user_id":1,"item":20,"score":0.25,"id":[1, 2]}`)), `"score":0.25,"id":[1,2],`},
		{batch(fileWith(t, "a.json", "[\n{\"user\":1,\n\"item\":20,\"arm\":\"b\"}]"), "--pass", "arm"), `"arm":"b",`},
	} {
		if got, want := succeed(t, c.args...).stdout, "{"+c.passed+answer; got != want {
			t.Errorf("%q gave\n%s, want\n%s", c.args[4:], got, want)
		}
	}

	got := execute(t, "user,item,score\n1,30,0.5\n1\n2,10,0.1\n", batch("-", "--aspects", "strap:2")...)
	lines := strings.Split(got.stdout, "\n")
	if got.status != exitFailed || len(lines) != 4 || !strings.HasPrefix(lines[0], `{"score":0.5,"line":2,"error"`) ||
		!strings.HasPrefix(lines[1], `{"line":3,"error"`) || !strings.Contains(lines[2], `"demand":2`) {
		t.Errorf("bad rows gave %+v", got)
	}
	succeed(t, batch(fileWith(t, "empty", "\n"))...)
	succeed(t, batch(fileWith(t, "items.csv", "item\n10\n"), "--columns", "user=")...)
	refuse(t, exitFailed, batch(fileWith(t, "a.csv", "uid,item\n1,20\n")), "no user column", "--columns")
	refuse(t, exitFailed, batch(fileWith(t, "a.jsonl", `{"usr":1,"item":20}`)), `"usr"`, "--pass")
	refuse(t, exitFailed, batch(fileWith(t, "a.jsonl", `{"asin":10,"item":20}`)), "given twice")
	refuse(t, exitUsage, batch("-", "--columns", "text=a"), "user=NAME")
}
