package main

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/cputime"
	"github.com/seer-toolkit/seer/internal/eval/baseline"
	"github.com/seer-toolkit/seer/internal/realdata"
	"github.com/seer-toolkit/seer/selection/tfidf"
)

// BenchmarkUpdate measures changes to the music model, and to the one that SEER_LARGE_MODEL
// names. SEER_NEW_REVIEWS names the reviews to add to both. docs/benchmarks.md makes them.
func BenchmarkUpdate(b *testing.B) {
	large, reviews := os.Getenv("SEER_LARGE_MODEL"), os.Getenv("SEER_NEW_REVIEWS")
	if large == "" || reviews == "" {
		b.Skip("SEER_LARGE_MODEL and SEER_NEW_REVIEWS are not set")
	}
	// Each run has a fresh copy of the model. It returns the last.
	onCopies := func(b *testing.B, model string, args ...string) (dir string) {
		for b.Loop() {
			b.StopTimer()
			dir = copyOfModel(b, model)
			syscall.Sync() // or the change would wait for the copy to reach the disk
			b.StartTimer()
			program(b, append(args, "--model", dir)...)
		}
		return dir
	}
	music := trainedOn(b, musicLines(b))
	b.Run("music", func(b *testing.B) { onCopies(b, music, "update", reviews) })
	b.Run("large", func(b *testing.B) { onCopies(b, large, "update", reviews) })
	b.Run("forget in large", func(b *testing.B) {
		const user = "U100000" // no other id of mixreviews starts with it
		dir := onCopies(b, large, "forget", "--user", user)
		paths, _ := filepath.Glob(filepath.Join(dir, "*"))
		for _, path := range paths {
			if data, err := os.ReadFile(path); err != nil || bytes.Contains(data, []byte(user)) {
				b.Errorf("%s has a trace of the user, or cannot be read: %v", path, err)
			}
		}
	})
}

// musicLines returns the music reviews, in a fixed random order.
func musicLines(b *testing.B) (lines []string) {
	b.Helper()
	file, err := os.Open(realdata.Path(b, "music/reviews.json.gz"))
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		b.Fatal(err)
	}
	for scanner := bufio.NewScanner(text); scanner.Scan(); {
		lines = append(lines, scanner.Text()+"\n")
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	return lines
}

func linesFile(b *testing.B, lines []string) string {
	return fileWith(b, "reviews.jsonl", strings.Join(lines, ""))
}

func trainedOn(b *testing.B, lines []string) string {
	model := filepath.Join(b.TempDir(), "m")
	program(b, "train", linesFile(b, lines), "--out", model)
	return model
}

// BenchmarkRequestAfterUpdates adds a fifth of music in 200 updates. It times requests that each
// read a new item and a new user, before and after, and compares their CPU time.
func BenchmarkRequestAfterUpdates(b *testing.B) {
	const updates, each = 200, 10
	lines := musicLines(b)
	base, rest := lines[updates*each:], lines[:updates*each]
	before := trainedOn(b, base)
	after := copyOfModel(b, before)
	for chunk := range slices.Chunk(rest, each) {
		if _, err := seer.Update(b.Context(), after, []string{linesFile(b, chunk)}, seer.UpdateOptions{}); err != nil {
			b.Fatal(err)
		}
	}
	var requests []seer.Request
	seen := map[string]bool{}
	for _, line := range base {
		if r := parseReview(b, line); !seen[r.User] && !seen[r.Item] {
			seen[r.User], seen[r.Item], requests = true, true, append(requests, seer.Request{User: r.User, Item: r.Item})
		}
	}
	var spent [2]time.Duration
	for b.Loop() {
		for i, dir := range []string{before, after} {
			model, err := seer.Open(dir)
			if err != nil {
				b.Fatal(err)
			}
			spent[i] -= cputime.Spent()
			for _, request := range requests {
				if _, err := model.Explain(b.Context(), request); err != nil {
					b.Fatal(err)
				}
			}
			spent[i] += cputime.Spent()
			model.Close()
		}
	}
	b.ReportMetric(spent[0].Seconds()*1000/float64(b.N*len(requests)), "cpu-ms-before")
	b.ReportMetric(spent[1].Seconds()*1000/float64(b.N*len(requests)), "cpu-ms-after")
}

type musicReview struct {
	User string `json:"reviewerID"`
	Item string `json:"asin"`
	Time int64  `json:"unixReviewTime"`
	Text string `json:"reviewText"`
}

func parseReview(b *testing.B, line string) (r musicReview) {
	if err := json.Unmarshal([]byte(line), &r); err != nil {
		b.Fatal(err)
	}
	return r
}

// BenchmarkUpdateBesideTraining holds out the last review of each user who has five. It compares
// a model of all the other reviews with one of their oldest 80% that was updated with the rest.
func BenchmarkUpdateBesideTraining(b *testing.B) {
	const least = 5
	lines := musicLines(b)
	slices.SortStableFunc(lines, func(x, y string) int { return cmp.Compare(parseReview(b, x).Time, parseReview(b, y).Time) })
	written, later, ofItem := map[string]int{}, map[string]int{}, map[string]int{}
	for _, line := range lines {
		user := parseReview(b, line).User
		written[user]++
		later[user]++
	}
	var held []musicReview
	var kept, texts []string
	for _, line := range lines {
		r := parseReview(b, line)
		if later[r.User]--; later[r.User] == 0 && written[r.User] >= least {
			held = append(held, r)
		} else {
			kept, texts = append(kept, line), append(texts, r.Text)
			ofItem[r.Item]++
		}
	}
	held = slices.DeleteFunc(held, func(r musicReview) bool { return ofItem[r.Item] < least })
	vectoriser := baseline.NewVectoriser(&corpus.Corpus{Reviews: make([]corpus.Review, len(texts))}, texts)
	score := func(name, dir string) {
		model, err := seer.Open(dir)
		if err != nil {
			b.Fatal(err)
		}
		defer model.Close()
		explain := func(user, item string) (text string) {
			if e, err := model.Explain(b.Context(), seer.Request{User: user, Item: item}); err == nil {
				for _, s := range e.Sentences {
					text += s.Text + " "
				}
			} else if !errors.Is(err, seer.ErrUnknownItem) {
				b.Fatal(err)
			}
			return text
		}
		var similarity, explained float64
		for _, r := range held {
			similarity += tfidf.Cosine(vectoriser.Vector(explain(r.User, r.Item)), vectoriser.Vector(r.Text)) / float64(len(held))
		}
		for item := range ofItem {
			if explain("", item) != "" {
				explained++
			}
		}
		b.ReportMetric(similarity, name+"-similarity")
		b.ReportMetric(explained, name+"-items")
	}
	for cut := len(kept) * 4 / 5; b.Loop(); {
		score("retrained", trainedOn(b, kept))
		model := trainedOn(b, kept[:cut])
		score("stale", model)
		program(b, "update", linesFile(b, kept[cut:]), "--model", model)
		score("updated", model)
	}
}

// BenchmarkKills kills 25 updates and 25 erasures of the music model.
func BenchmarkKills(b *testing.B) {
	lines := musicLines(b)
	model := trainedOn(b, lines[200:])
	program(b, "update", linesFile(b, lines[:100]), "--model", model)
	for b.Loop() {
		for _, args := range [][]string{{"update", linesFile(b, lines[100:200])}, {"forget", "--user", parseReview(b, lines[0]).User}} {
			old, changed := killDuring(b, model, 25, args...)
			b.ReportMetric(float64(old), args[0]+"-left-old")
			b.ReportMetric(float64(changed), args[0]+"-left-new")
		}
	}
}
