package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/sample"
)

const newReviews = `user,item,rating,text
zita,alpine-55,5,The whistle is excellent on long trips. It is far too heavy for me.
yuri7,alpine-55,5,The zipper is very smooth and easy to pull.
`

func copyOfModel(t testing.TB, model string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "m")
	if err := os.CopyFS(dir, os.DirFS(model)); err != nil {
		t.Fatal(err)
	}
	return dir
}

// wholeModel returns the checksum of a model that passes verification.
func wholeModel(t testing.TB, dir string) string {
	t.Helper()
	folder, err := bundle.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer folder.Close()
	if err := folder.Verify(); err != nil {
		t.Fatal(err)
	}
	return folder.Manifest.Checksum
}

func TestChangesAreShownAndOutlastTraining(t *testing.T) {
	dir, delta := copyOfModel(t, sampleModel(t)), fileWith(t, "new.csv", newReviews)
	titles := fileWith(t, "titles.csv", "sku,label\nalpine-55,Alpine 55 L\n")
	explain := func(item, aspects string) seer.Explanation {
		return decode[seer.Explanation](t, succeed(t, "explain", "--model", dir, "--user", sample.Hiker, "--item", item, "--aspects", aspects, "--json").stdout)
	}
	refuse(t, exitFailed, []string{"update", "--model", dir, delta, "--items", titles}, "--item-columns")
	if out := succeed(t, "update", "--model", dir, delta, "--items", titles, "--item-columns", "item=sku,title=label").stdout; !strings.Contains(out, "2 reviews, 2 users, 1 item") || !strings.Contains(out, "1 title") {
		t.Errorf("update said %q", out)
	}
	if e := explain("alpine-55", "whistle,weight"); len(e.Sentences) != 2 {
		t.Errorf("the new item has %+v", e)
	}
	if out := succeed(t, "recommend", "--model", dir, "--user", "colin", "--top", "13").stdout; !strings.Contains(out, "alpine-55") {
		t.Errorf("the new item is not among %s", out)
	}

	first := explain(sample.Item, "strap").Sentences[0]
	succeed(t, "hide", "--model", dir, "--item", sample.Item, "--text", first.Original)
	if next := explain(sample.Item, "strap").Sentences; len(next) != 1 || next[0].Original == first.Original {
		t.Errorf("after hiding %q: %+v", first.Original, next)
	}
	refuse(t, exitUsage, []string{"forget", "--model", dir, "--user", "", "--item", sample.Item}, "empty")
	refuse(t, exitFailed, []string{"forget", "--model", dir, "--user", "nobody"}, "--missing-ok")
	succeed(t, "forget", "--model", dir, "--user", "colin")
	succeed(t, "eval", "explanations", "--model", dir, "--methods", "seer")

	other := filepath.Join(t.TempDir(), "m")
	for _, run := range [][]string{{"--init", dir, "--out", other}, {"--out", dir}} {
		said := succeed(t, append([]string{"train", sampleFile(t), "--epochs", "1"}, run...)...).stderr
		for _, want := range []string{"told to forget", "seer update --model", "has titles"} {
			if !strings.Contains(said, want) {
				t.Errorf("train %q did not say %q: %s", run, want, said)
			}
		}
		folder, err := bundle.Open(run[len(run)-1])
		if err != nil {
			t.Fatal(err)
		}
		defer folder.Close()
		user, _ := folder.Store(bundle.All).Record(bundle.Users, "colin")
		item, err := folder.Store(bundle.All).Record(bundle.Items, sample.Item)
		if err != nil || user != nil || strings.Contains(fmt.Sprint(item.Mentions), first.Original) {
			t.Errorf("train %q brought something back: %v", run, err)
		}
	}
	succeed(t, "hide", "--model", dir, "--item", sample.Item, "--text", first.Original, "--undo")
}

func TestAnUpdateSaysWhenTrainingIsDue(t *testing.T) {
	table := "user,item,text\n"
	for i := range 80 {
		table += fmt.Sprintf("u%d,new,Nice strap.\n", i)
	}
	got := succeed(t, "update", "--model", copyOfModel(t, sampleModel(t)), fileWith(t, "new.csv", table), "--json")
	if !decode[seer.UpdateResult](t, got.stdout).RetrainDue || !strings.Contains(got.stderr, "retraining is due") {
		t.Errorf("got %+v", got)
	}
}

// killDuring kills a change to a copy of a model so many times, at random moments once it has
// locked the folder. It counts how often that left the old model and the new, and fails on anything else.
func killDuring(t testing.TB, model string, kills int, args ...string) (old, changed int) {
	t.Helper()
	random, ends := rand.New(rand.NewPCG(1, 1)), []string{wholeModel(t, model)}
	var span time.Duration
	for kill := -1; kill < kills; kill++ { // the first run is left to end, and timed
		dir := copyOfModel(t, model)
		line := append(slices.Clone(args), "--model", dir)
		run, done := programCommand(line...), make(chan error, 1)
		if err := run.Start(); err != nil {
			t.Fatal(err)
		}
		go func() { done <- run.Wait() }()
		for _, err := os.Stat(dir + ".seer-partial"); err != nil && len(done) == 0; _, err = os.Stat(dir + ".seer-partial") {
			time.Sleep(time.Millisecond)
		}
		if start := time.Now(); kill < 0 {
			if err := <-done; err != nil {
				t.Fatal(err)
			}
			span, ends = time.Since(start), append(ends, wholeModel(t, dir))
			continue
		}
		time.Sleep(time.Duration(random.Float64() * float64(span)))
		_ = run.Process.Kill() // it may have ended
		<-done
		switch wholeModel(t, dir) {
		case ends[0]:
			old++
		case ends[1]:
			changed++
		default:
			t.Fatal("the folder holds neither the old model nor the new")
		}
		if out, err := programCommand(line...).CombinedOutput(); err != nil || wholeModel(t, dir) != ends[1] {
			t.Fatalf("the same command again: %v, %s", err, out)
		}
		var manifest bundle.Manifest
		text, _ := os.ReadFile(filepath.Join(dir, "manifest.json"))
		if entries, _ := os.ReadDir(dir); json.Unmarshal(text, &manifest) != nil || len(entries) != len(manifest.Files)+1 {
			t.Fatalf("it left %v", entries)
		}
	}
	return old, changed
}

func TestAKilledChangeLeavesTheOldModelOrTheNew(t *testing.T) {
	killDuring(t, sampleModel(t), 4, "update", fileWith(t, "new.csv", newReviews))
	killDuring(t, sampleModel(t), 4, "forget", "--user", "colin")
}

// A limit on the size of a file stands in for a full disk.
func TestAChangeThatCannotBeWrittenLeavesTheModel(t *testing.T) {
	dir := copyOfModel(t, sampleModel(t))
	before, _ := filepath.Glob(dir + "*/*")
	sum := wholeModel(t, dir)
	for _, args := range [][]string{{"update", fileWith(t, "new.csv", newReviews)}, {"forget", "--user", "colin"}} {
		run := programCommand(append(args, "--model", dir)...)
		run.Path, run.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -f 32 && exec "$@"`, "sh"}, run.Args...)
		out, err := run.CombinedOutput()
		if err == nil || !strings.Contains(string(out), "changing "+dir) || strings.Contains(string(out), "damaged") {
			t.Errorf("%s: %v, %s", args[0], err, out)
		}
		if after, _ := filepath.Glob(dir + "*/*"); !slices.Equal(after, before) || wholeModel(t, dir) != sum {
			t.Errorf("%s left %q", args[0], after)
		}
	}
}
