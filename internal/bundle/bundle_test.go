package bundle

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/mentionfile"
	"github.com/seer-toolkit/seer/internal/treebuild"
	"github.com/seer-toolkit/seer/models"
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

var testItems = []string{"0439893577", "a b/ü&1", "kettle", "x'; DROP TABLE items"}

// testModel is all that goes into a folder.
type testModel struct {
	Contents
	Corpus                    *corpus.Corpus
	Implied                   []corpus.Mention
	Sentiment, TrainSentiment *models.Fitted
	Texts                     func(context.Context, func(int, string) error) error
}

func (m *testModel) commit(t *testing.T, d *Draft) error {
	t.Helper()
	stated, implied := must(mentionfile.From(m.Corpus.Mentions))(t), must(mentionfile.From(m.Implied))(t)
	defer stated.Close()
	defer implied.Close()
	err := d.WriteReviews(t.Context(), &Reviews{Reviews: m.Corpus.Reviews, Mentions: stated, Implied: implied, Texts: m.Texts})
	for view, fitted := range map[View]*models.Fitted{All: m.Sentiment, TrainOnly: m.TrainSentiment} {
		m.Models[view] = fitted.Model
		for kind, owners := range map[Kind]map[string]*models.Params{Users: fitted.Users, Items: fitted.Items} {
			for id, params := range owners {
				err = errors.Join(err, d.AddParams(view, kind, id, params))
			}
		}
	}
	if err != nil {
		return err
	}
	return d.Commit(t.Context(), &m.Contents)
}

// contents makes a model of 30 users who each reviewed every item.
func contents(t *testing.T, seed uint64) *testModel {
	t.Helper()
	c := &corpus.Corpus{}
	for user := range 30 {
		for i, item := range testItems {
			text := fmt.Sprintf("The lid is good, says %d of model %d.", user, seed)
			c.Mentions = append(c.Mentions, corpus.Mention{
				Review: len(c.Reviews), Text: text, Offset: i, Aspect: "lid", Opinion: "good", Polarity: int8(user%3 - 1), Negated: user%3 == 0,
				AspectSpan: corpus.Span{Start: 4, End: 7}, OpinionSpan: corpus.Span{Start: 11, End: 15},
				Scores: corpus.Scores{Confidence: 0.9, Specific: 0.1}, Vector: "\x00\xff"[:user%3],
			})
			c.Reviews = append(c.Reviews, corpus.Review{
				User: fmt.Sprint("u", user), Item: item, Rating: 4.5, Rated: true, Time: int64(i), Split: corpus.Split((user + i) % 3),
			})
		}
	}
	first := must(models.Fit(t.Context(), c, models.Options{}))(t)
	return &testModel{
		Corpus: c, Implied: []corpus.Mention{{Review: 2, Text: "It's heavy.", Aspect: "weight", Opinion: "heavy", Polarity: -1}},
		TrainSentiment: first, Sentiment: must(models.Refit(t.Context(), c, first))(t),
		Contents: Contents{
			Seed: seed, Settings: map[string]any{"stage": map[string]string{"file": "<a&b>"}}, Titles: map[string]string{"kettle": "Kettle, 1.7 l"},
			Parts: Parts{
				Tree:    must(treebuild.Build(t.Context(), c, treebuild.Options{}))(t),
				Network: fmt.Append(nil, "network ", seed), Vocabulary: []byte("words"), Wording: []byte("{}"), Extractor: []byte("{}"),
			},
		},
		Texts: func(_ context.Context, yield func(int, string) error) (err error) {
			for review := range c.Reviews {
				err = errors.Join(err, yield(review, fmt.Sprint("review ", review)))
			}
			return err
		},
	}
}

func write(t *testing.T, dir string, c *testModel) {
	t.Helper()
	draft := must(Create(dir))(t)
	if err := errors.Join(c.commit(t, draft), draft.Close()); err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir string) *Bundle {
	t.Helper()
	b := must(Open(dir))(t)
	t.Cleanup(func() { b.Close() })
	return b
}

func names(t *testing.T, dir string) (names []string) {
	t.Helper()
	for _, entry := range must(os.ReadDir(dir))(t) {
		names = append(names, entry.Name())
	}
	return names
}

func put(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	parent := t.TempDir()
	dir, want := filepath.Join(parent, "a model?#%"), contents(t, 1)
	write(t, dir, want)
	if left := names(t, parent); len(left) != 1 {
		t.Errorf("beside the model: %q", left)
	}
	b := open(t, dir)
	if got := must(b.Corpus())(t); !reflect.DeepEqual(got, want.Corpus) {
		t.Error("the corpus differs")
	}
	all, train := must(b.Store(All).Record(Items, "kettle"))(t), must(b.Store(TrainOnly).Record(Items, "kettle"))(t)
	if len(all.Reviews) != 30 || len(all.Mentions) != 30 || len(all.Implied) != 1 || len(train.Reviews) != 10 || len(train.Mentions) != 10 || len(train.Implied) != 0 {
		t.Errorf("all: %d reviews, train: %d", len(all.Reviews), len(train.Reviews))
	}
	if !reflect.DeepEqual(all.Params, want.Sentiment.Items["kettle"]) || !reflect.DeepEqual(train.Params, want.TrainSentiment.Items["kettle"]) {
		t.Error("a view has the wrong Params")
	}
	if titles := must(b.Store(All).Titles())(t); all.Title != "Kettle, 1.7 l" || !reflect.DeepEqual(titles, want.Titles) {
		t.Errorf("the title %q, among %q", all.Title, titles)
	}
	if text := must(b.Store(All).Text(all.ReviewIDs[1]))(t); text != "review 6" {
		t.Errorf("text %q", text)
	}
	if ids, _, err := b.Store(All).List(Items); err != nil || !reflect.DeepEqual(ids, testItems) {
		t.Errorf("items %q, %v", ids, err)
	}
	for _, id := range []string{"", "0", "439893577", "kettl", "kettles", "zzz"} {
		if record := must(b.Store(All).Record(Items, id))(t); record != nil {
			t.Errorf("found item %q", id)
		}
	}
}

func TestReplacingKeepsReadersAndOtherFiles(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, contents(t, 1))
	old, before := open(t, dir), len(names(t, dir))
	put(t, filepath.Join(dir, "notes.txt"), "mine")
	write(t, dir, contents(t, 2))
	if after := names(t, dir); len(after) != before+1 {
		t.Errorf("the folder holds %q", after)
	}
	for seed, b := range map[int]*Bundle{1: old, 2: open(t, dir)} {
		if text := must(b.Store(All).Record(Users, "u7"))(t).Mentions[0].Text; !strings.HasSuffix(text, fmt.Sprintf("model %d.", seed)) {
			t.Errorf("model %d says %q", seed, text)
		}
	}
}

func TestAFailedWriteLeavesTheOldModel(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, contents(t, 1))
	before, next := names(t, dir), contents(t, 2)
	next.Texts = func(context.Context, func(int, string) error) error { return errors.New("no space left") }
	draft := must(Create(dir))(t)
	if err := next.commit(t, draft); err == nil || !strings.Contains(err.Error(), "no space left") {
		t.Errorf("error %v", err)
	}
	draft.Close()
	if after := names(t, dir); !reflect.DeepEqual(after, before) || open(t, dir).Manifest.Seed != 1 {
		t.Errorf("the folder holds %q", after)
	}
}

func TestCreateRefuses(t *testing.T) {
	for name, text := range map[string]string{
		"thesis.txt":   "years of work",
		manifestName:   `{"name": "a web app"}`,
		"network.onnx": "someone else's",
		".staging":     "another program's",
	} {
		dir := t.TempDir()
		put(t, filepath.Join(dir, name), text)
		if _, err := Create(dir); err == nil || !strings.Contains(err.Error(), "is not a model") {
			t.Errorf("a folder with %s: %v", name, err)
		}
		if _, err := Create(filepath.Join(dir, name)); err == nil {
			t.Errorf("the file %s was taken for a folder", name)
		}
	}
	link := filepath.Join(t.TempDir(), "current")
	if err := os.Symlink("gone", link); err != nil {
		t.Fatal(err)
	}
	if _, err := Create(link); err == nil || !strings.Contains(err.Error(), "link to gone") {
		t.Errorf("a link that leads nowhere: %v", err)
	}
	dir := filepath.Join(t.TempDir(), "m")
	first := must(Create(dir))(t)
	if _, err := Create(dir + "/"); err == nil || !strings.Contains(err.Error(), "another `seer train`") {
		t.Errorf("a second writer: %v", err)
	}
	if err := errors.Join(contents(t, 1).commit(t, first), first.Close()); err != nil {
		t.Fatal(err)
	}
	write(t, dir, contents(t, 2))
}

func TestOpenRefusesAForeignManifest(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, contents(t, 1))
	path := filepath.Join(dir, manifestName)
	good := string(must(os.ReadFile(path))(t))
	for _, c := range [][3]string{
		{`"format_version": 2`, `"format_version": 3`, "newer seer"},
		{`"name": "network-`, `"name": "../network-`, "inside the model's folder"},
		{`"seed": 1`, `"seed": 3`, "checksum"},
	} {
		put(t, path, strings.Replace(good, c[0], c[1], 1))
		if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), c[2]) || !strings.Contains(err.Error(), path) {
			t.Errorf("with %s: %v", c[1], err)
		}
	}
}

func TestOpenRefusesAnotherModelsDatabase(t *testing.T) {
	ours, theirs := t.TempDir(), t.TempDir()
	write(t, ours, contents(t, 1))
	write(t, theirs, contents(t, 2))
	put(t, open(t, ours).Path(sentencesPart), string(must(os.ReadFile(open(t, theirs).Path(sentencesPart)))(t)))
	if _, err := Open(ours); err == nil || !strings.Contains(err.Error(), "not this model's") {
		t.Errorf("got %v", err)
	}
}

// readAll reads a model as explanations do, without verifying the whole database.
func readAll(dir string) (answers []any, err error) {
	b, err := Open(dir)
	if err != nil {
		return nil, err
	}
	defer b.Close()
	for owner, ids := range [][]string{append([]string{"nothing"}, testItems...), {"u0", "u17", "u9", "nobody"}} {
		for _, id := range ids {
			record, err := b.Store(All).Record([]Kind{Items, Users}[owner], id)
			if err != nil {
				return nil, err
			}
			answers = append(answers, record)
		}
	}
	ids, params, listErr := b.Store(All).List(Users)
	text, textErr := b.Store(All).Text(7)
	return append(answers, ids, params, text, b.loaded, b.Manifest.Checksum), errors.Join(listErr, textErr)
}

func TestDamageIsNamedOrHarmless(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, contents(t, 1))
	want, random := must(readAll(dir))(t), rand.New(rand.NewPCG(1, 2))
	for _, name := range names(t, dir) {
		path := filepath.Join(dir, name)
		good, trials, caught := must(os.ReadFile(path))(t), 5, 0
		if strings.HasSuffix(name, ".sqlite") {
			trials = 400
		}
		for trial := range trials {
			bad := append([]byte(nil), good...)
			if bad[random.IntN(len(bad))] ^= 1 << random.IntN(8); trial == 0 {
				bad = good[:len(good)/2]
			}
			put(t, path, string(bad))
			switch got, err := readAll(dir); {
			case err == nil && !reflect.DeepEqual(got, want):
				t.Fatalf("%s, trial %d: a wrong answer", name, trial)
			case err != nil && !strings.Contains(err.Error(), name):
				t.Fatalf("%s, trial %d: %v", name, trial, err)
			case err != nil:
				caught++
			}
		}
		if put(t, path, string(good)); caught == 0 {
			t.Errorf("no damage to %s was noticed", name)
		}
	}
}

func TestAVeryLongPath(t *testing.T) {
	dir := filepath.Join(t.TempDir(), strings.Repeat(strings.Repeat("long", 40)+"/", 4), "m")
	write(t, dir, contents(t, 1))
	if _, err := readAll(dir); err != nil {
		t.Error(err)
	}
}

func TestReplacingKeepsPermissions(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "m")
	write(t, dir, contents(t, 1))
	modes := func() map[Part]os.FileMode {
		modes := map[Part]os.FileMode{}
		for _, name := range append(names(t, dir), ".") {
			modes[unversioned(name)] = must(os.Stat(filepath.Join(dir, name)))(t).Mode()
		}
		return modes
	}
	for i, name := range append(names(t, dir), ".") {
		mode := []os.FileMode{0o600, 0o440, 0o664}[i%3]
		if name == "." {
			mode = 0o710
		}
		if err := os.Chmod(filepath.Join(dir, name), mode); err != nil {
			t.Fatal(err)
		}
	}
	before := modes()
	write(t, dir, contents(t, 2))
	if after := modes(); !reflect.DeepEqual(after, before) {
		t.Errorf("the modes were %v, and are %v", before, after)
	}
}

func TestUnfinishedWorkIsPrivate(t *testing.T) {
	for _, dir := range []string{t.TempDir(), filepath.Join(t.TempDir(), "new")} {
		draft := must(Create(dir))(t)
		defer draft.Close()
		guard := draft.staging
		if draft.isNew {
			guard = filepath.Dir(guard)
		}
		for _, folder := range []string{guard, filepath.Dir(draft.Checkpoints())} {
			if perm := must(os.Stat(folder))(t).Mode().Perm(); perm != 0o700 {
				t.Errorf("%s has the mode %o", folder, perm)
			}
		}
	}
}

func TestAFileThatMayNotBeReadIsNotDamaged(t *testing.T) {
	for errno, want := range map[syscall.Errno]bool{syscall.EACCES: false, syscall.EMFILE: false, syscall.ENOENT: true} {
		if err := damaged("file", &os.PathError{Op: "open", Err: errno}); errors.Is(err, ErrDamaged) != want {
			t.Errorf("%v gives: %v", errno, err)
		}
	}
}
