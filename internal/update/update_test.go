package update

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/models"
)

const (
	header = "user,item,rating,time,text\n"
	pack   = "ridgeline-28"
	// recent is later than every review of the fixture.
	recent = 2_000_000_000
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// model returns a copy of the model of format 1.
func model(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "m")
	if err := os.CopyFS(dir, os.DirFS("../../testdata/model-v1")); err != nil {
		t.Fatal(err)
	}
	return dir
}

func open(t *testing.T, dir string) *bundle.Bundle {
	t.Helper()
	b := must(bundle.Open(dir))(t)
	t.Cleanup(func() { b.Close() })
	return b
}

func tryAdding(t *testing.T, dir, table string) (*Result, error) {
	return Reviews(t.Context(), dir, []string{"-"}, Options{Input: corpus.Options{Stdin: strings.NewReader(table)}})
}

func add(t *testing.T, dir, table string) Result {
	t.Helper()
	r := *must(tryAdding(t, dir, table))(t)
	r.ChangedShare = 0
	return r
}

// files returns the contents of everything in a model's folder and beside it.
func files(t *testing.T, dir string) map[string][]byte {
	t.Helper()
	all := map[string][]byte{}
	err := filepath.WalkDir(filepath.Dir(dir), func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all[path], err = os.ReadFile(path)
		}
		return err
	})
	return must(all, err)(t)
}

func expectNoTrace(t *testing.T, dir string, traces ...string) {
	t.Helper()
	for path, data := range files(t, dir) {
		for _, trace := range traces {
			if bytes.Contains(data, []byte(trace)) {
				t.Errorf("%s holds %q", filepath.Base(path), trace)
			}
		}
	}
}

// expectConsistent counts everything again from the records, and compares that with what is stored.
func expectConsistent(t *testing.T, dir string) {
	t.Helper()
	b := open(t, dir)
	c, tallies := must(b.Corpus())(t), map[string]corpus.Tally{}
	counts := bundle.Counts{Reviews: len(c.Reviews), Mentions: b.Manifest.Counts.Mentions}
	if len(b.Removals().Hidden) == 0 {
		counts.Mentions = len(c.Mentions)
	}
	sentences := map[string]bool{}
	for kind, count := range map[bundle.Kind]*int{bundle.Users: &counts.Users, bundle.Items: &counts.Items} {
		ids, _, err := b.Store(bundle.All).List(kind)
		for _, id := range must(ids, err)(t) {
			*count++
			record := must(b.Store(bundle.All).Record(kind, id))(t)
			if len(record.Reviews) == 0 {
				t.Errorf("%q has no review", id)
			}
			for _, m := range slices.Concat(record.Mentions, record.Implied) {
				if tally := tallies[m.Aspect]; kind == bundle.Items {
					tally.Add(m.Polarity)
					tallies[m.Aspect], sentences[m.Text] = tally, true
				}
			}
			if len(b.Removals().Hidden) == 0 {
				expectNetPraise(t, b, bundle.All, kind, id)
				expectNetPraise(t, b, bundle.TrainOnly, kind, id)
			}
		}
	}
	if counts.Aspects = len(tallies); counts != b.Manifest.Counts {
		t.Errorf("the manifest has %v, and the records %v", b.Manifest.Counts, counts)
	}
	tree := must(b.Tree())(t)
	for _, stored := range must(b.Tallies())(t) {
		want := tallies[stored.Aspect]
		want.Aspect, want.Example = stored.Aspect, stored.Example
		if _, filed := tree.Find(stored.Aspect); stored != want || !sentences[stored.Example] || !filed {
			t.Errorf("stored %+v, counted %+v, in the tree: %v", stored, want, filed)
		}
	}
}

// expectNetPraise checks the counts in a user's or an item's Params, which Taste shows.
func expectNetPraise(t *testing.T, b *bundle.Bundle, view bundle.View, kind bundle.Kind, id string) {
	t.Helper()
	record, sentiment := must(b.Store(view).Record(kind, id))(t), must(b.Sentiment(view))(t)
	if (record.Params == nil) != (len(record.Reviews) == 0) {
		t.Errorf("%q has %d reviews in view %d, and the Params %v", id, len(record.Reviews), view, record.Params)
	}
	verdicts, net := map[string]map[int]int{}, make([]float64, 1)
	for _, m := range record.Mentions {
		if verdicts[m.Aspect] == nil {
			verdicts[m.Aspect] = map[int]int{}
		}
		verdicts[m.Aspect][m.Review] += int(m.Polarity)
	}
	for a, name := range sentiment.Aspects() {
		want := 0
		for _, sum := range verdicts[name] {
			want += min(max(sum, -1), 1)
		}
		if sentiment.Taste(net, record.Params, nil, []models.Aspect{models.Aspect(a)}); record.Params != nil && net[0] != float64(want) {
			t.Errorf("%q has a net praise of %v for %s in view %d, want %d", id, net[0], name, view, want)
		}
	}
}

// TestRandomChanges compares a model with a plain map, over a long run of changes.
func TestRandomChanges(t *testing.T) {
	dir, random := model(t), rand.New(rand.NewPCG(1, 1))
	stored, marks := map[[2]string]bool{}, map[[2]string][]string{}
	var users, items, gone []string
	for _, r := range must(open(t, dir).Corpus())(t).Reviews {
		stored[[2]string{r.User, r.Item}], users, items = true, append(users, r.User), append(items, r.Item)
	}
	for i := range 300 {
		users, items = append(users, fmt.Sprintf("<user%d>", i%60)), append(items, fmt.Sprintf("<item%d>", i%20))
	}
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	forgotten := map[[2]string]bool{}
	for step := range 36 {
		if step%3 == 0 {
			table, seen := header, map[[2]string]bool{}
			for n := range 80 {
				key, mark := [2]string{pick(users), pick(items)}, fmt.Sprintf("mark%dx%dx", step, n)
				if seen[key] {
					continue
				}
				seen[key] = true
				table += fmt.Sprintf("%s,%s,%d,%d,The %s is %s at %s.%s\n", key[0], key[1], 1+random.IntN(5), recent+step,
					pick([]string{"zipper", "strap", "whistle", "hood"}), pick([]string{"great", "awful"}), mark, strings.Repeat(" "+mark+".", random.IntN(9)*random.IntN(70)))
				if !forgotten[key] && !forgotten[[2]string{key[0], ""}] && !forgotten[[2]string{"", key[1]}] {
					stored[key], marks[key] = true, append(marks[key], mark)
				}
			}
			add(t, dir, table)
			continue
		}
		keys := slices.SortedFunc(maps.Keys(stored), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) })
		target := keys[random.IntN(len(keys))]
		if side := random.IntN(3); side < 2 {
			if target[side] = ""; strings.HasPrefix(target[1-side], "<") { // the fixture's names are also words
				gone = append(gone, target[1-side])
			}
		}
		want := len(stored)
		for key := range stored {
			if (target[0] == "" || target[0] == key[0]) && (target[1] == "" || target[1] == key[1]) {
				gone = append(gone, marks[key]...)
				delete(stored, key)
			}
		}
		forgotten[target] = true
		if got := must(Forget(t.Context(), dir, ForgetOptions{User: target[0], Item: target[1]}))(t); got != want-len(stored) {
			t.Fatalf("step %d erased %d reviews, want %d", step, got, want-len(stored))
		}
	}
	got, reviews := map[[2]string]bool{}, must(open(t, dir).Corpus())(t).Reviews
	for _, r := range reviews {
		got[[2]string{r.User, r.Item}] = true
	}
	if !maps.Equal(got, stored) || len(reviews) != len(stored) {
		t.Errorf("the model has %d reviews, want %d", len(reviews), len(stored))
	}
	expectConsistent(t, dir)
	expectNoTrace(t, dir, gone...)
}

func TestTheRulesOfInput(t *testing.T) {
	const long = "The hood is excellent and kept all of my things dry through a week of rain"
	dir := model(t)
	for _, step := range []struct {
		rows string
		want Result
	}{
		{"zita,new,5,10," + long + ".\n,new,5,10,Great strap.\nguest,new,5,10,Great strap.", Result{Added: 3, NewUsers: 1, NewItems: 1}},
		{"zita,new,5,10," + long + ".\n,new,5,10,Great strap.\nguest,new,5,10,Great strap.", Result{Unchanged: 3}},
		{",new,5,11,Great strap.\nzita,new,1,9,The hood is awful.", Result{Added: 1, Older: 1}},
		{"yuri7,new,5,12,Wow! " + strings.ToUpper(long) + "\nyuri7," + pack + ",5,12," + long, Result{Added: 1, Copies: 1, NewUsers: 1}},
		{"zita,new,4,13," + long + " and &amp; <b>snow</b>.", Result{Replaced: 1}},
		{"0,new,4,14,Nice zipper.", Result{Added: 1}},
	} {
		before := files(t, dir)
		got := add(t, dir, header+step.rows)
		if got.NewAspects = 0; got != step.want {
			t.Errorf("%q gave %+v, want %+v", step.rows, got, step.want)
		}
		if got.Added+got.Replaced == 0 && !reflect.DeepEqual(files(t, dir), before) {
			t.Errorf("%q changed the folder", step.rows)
		}
	}
	store := open(t, dir).Store(bundle.All)
	if text := must(store.Text(must(store.Record(bundle.Users, "zita"))(t).ReviewIDs[0]))(t); !strings.HasSuffix(text, "and & snow.") {
		t.Errorf("the stored text is %q", text)
	}
	const untimed = "user,item,text\nzita,new,The hood is flimsy.\n,new,Nice pocket.\n"
	if first, again := add(t, dir, untimed), add(t, dir, untimed); first != (Result{Added: 1, Replaced: 1}) || again != (Result{Unchanged: 2}) {
		t.Errorf("without times: %+v, and then %+v", first, again)
	}
	expectConsistent(t, dir)
}

func TestAProfileIsAddedOnce(t *testing.T) {
	var profile strings.Builder
	w := corpus.NewProfileWriter(&profile, false)
	m := corpus.Mention{
		Text: "The hood is great.", Aspect: "hood", Opinion: "great", Polarity: 1,
		AspectSpan: corpus.Span{Start: 4, End: 8}, OpinionSpan: corpus.Span{Start: 12, End: 17},
	}
	if err := errors.Join(w.Write(corpus.Review{User: "zita", Item: pack}, m), w.Flush()); err != nil {
		t.Fatal(err)
	}
	dir := model(t)
	if first, again := add(t, dir, profile.String()), add(t, dir, profile.String()); first.Added != 1 || first.NewAspects != 1 || again != (Result{Unchanged: 1}) {
		t.Errorf("got %+v, and then %+v", first, again)
	}
	expectConsistent(t, dir)
}

func TestWhatIsForgottenStaysOut(t *testing.T) {
	const text = "The hood is excellent and kept all of my things dry through a week of rain."
	dir := model(t)
	add(t, dir, header+"Zoe-77,"+pack+",5,10,"+text)
	// A killed writer and a stopped training left these.
	for _, leftover := range []string{"m/.seer-staging/changes.sqlite", "m/changes-0123456789abcdef.sqlite", "m.seer-partial/checkpoint/state"} {
		path := filepath.Join(filepath.Dir(dir), leftover)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte("Zoe-77"), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for _, want := range []int{1, 0} {
		if erased := must(Forget(t.Context(), dir, ForgetOptions{User: "Zoe-77"}))(t); erased != want {
			t.Errorf("erased %d, want %d", erased, want)
		}
	}
	if _, err := Forget(t.Context(), dir, ForgetOptions{User: "yuri7"}); !errors.Is(err, ErrNotFound) {
		t.Errorf("an unknown user: %v", err)
	}
	must(Forget(t.Context(), dir, ForgetOptions{User: "yuri7", MissingOK: true}))(t)
	if got := add(t, dir, header+"Zoe-77,new,5,11,Nice strap.\nyuri7,new,5,11,Nice strap.\n[deleted],"+pack+",5,10,"+text); got != (Result{Forgotten: 3}) {
		t.Errorf("got %+v", got)
	}
	expectNoTrace(t, dir, "Zoe-77", "week of rain")
}

func TestHiding(t *testing.T) {
	const sentence = "The whistle is an awful piece."
	dir := model(t)
	add(t, dir, header+"zita,"+pack+",2,10,Nice strap. "+sentence+" It came on Monday.\nyuri7,new,2,10,The whistle is too loud for me to use.")
	shown := func() string {
		store := open(t, dir).Store(bundle.All)
		record := must(store.Record(bundle.Users, "zita"))(t)
		return fmt.Sprint(record.Mentions, must(store.Text(record.ReviewIDs[0]))(t), must(open(t, dir).Tallies())(t))
	}
	before := shown()
	for _, text := range []string{"the whistle is a very flimsy piece", sentence} {
		if got := must(Hide(t.Context(), dir, pack, text, true))(t); !slices.Equal(got, []string{sentence}) {
			t.Errorf("%q hid %q", text, got)
		}
	}
	must(Hide(t.Context(), dir, pack, "It came on Monday.", true))(t)
	add(t, dir, header+"zita,"+pack+",1,11,Nice strap. "+sentence+" It came on Monday.")
	if got := shown(); strings.Contains(got, "awful piece") || strings.Contains(got, "Monday") || !strings.Contains(got, "Nice strap. [removed]") {
		t.Errorf("still shown: %s", got)
	}
	expectConsistent(t, dir)
	if _, err := Hide(t.Context(), dir, pack, "This whistle is a piece", true); !errors.Is(err, ErrNotFound) || !strings.Contains(err.Error(), sentence) {
		t.Errorf("a sentence that is not there: %v", err)
	}
	for _, text := range []string{sentence, "It came on Monday."} {
		must(Hide(t.Context(), dir, pack, text, false))(t)
	}
	if got := shown(); !strings.Contains(got, sentence+" It came on Monday.") {
		t.Errorf("before hiding: %s\nafter undoing: %s", before, got)
	}
	expectConsistent(t, dir)
}

func TestASecondWriterFailsAtOnce(t *testing.T) {
	dir := model(t)
	other := must(bundle.Create(dir))(t)
	defer other.Close()
	_, updateErr := tryAdding(t, dir, header+"zita,new,5,10,Nice zipper.")
	_, forgetErr := Forget(t.Context(), dir, ForgetOptions{User: "colin"})
	_, hideErr := Hide(t.Context(), dir, pack, "The straps are great.", true)
	for _, err := range []error{updateErr, forgetErr, hideErr} {
		if !errors.Is(err, bundle.ErrBusy) {
			t.Errorf("got %v", err)
		}
	}
}

func TestDamageIsNotCopiedIntoANewFile(t *testing.T) {
	dir := model(t)
	path := must(filepath.Glob(filepath.Join(dir, "sentences-*")))(t)[0]
	data := must(os.ReadFile(path))(t)
	data[72] ^= 1 // SQLite reads nothing here
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Forget(t.Context(), dir, ForgetOptions{User: "colin"}); !errors.Is(err, bundle.ErrDamaged) {
		t.Errorf("got %v", err)
	}
}

func TestNewFilesAreAsPrivateAsTheOld(t *testing.T) {
	dir := model(t)
	for path := range files(t, dir) {
		if err := os.Chmod(path, 0o640); err != nil {
			t.Fatal(err)
		}
	}
	add(t, dir, header+"zita,new,5,10,Nice strap. It is too heavy.")
	must(Forget(t.Context(), dir, ForgetOptions{User: "colin"}))(t)
	for path := range files(t, dir) {
		if perm := must(os.Stat(path))(t).Mode().Perm(); perm != 0o640 {
			t.Errorf("%s has the mode %o", path, perm)
		}
	}
}
