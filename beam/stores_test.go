package main

import (
	"context"
	"errors"
	"io"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/memfs"

	"github.com/seer-toolkit/seer/aspects/extract"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/batch"
)

var memory = memfs.New(context.Background())

// faultyStore is the scheme faulty://. It keeps its files in memory, and asks fault before each read or write.
type faultyStore struct{ filesystem.Interface }

var fault func(ctx context.Context, operation string) error

func init() {
	filesystem.Register("faulty", func(context.Context) filesystem.Interface { return faultyStore{memory} })
}

func (s faultyStore) OpenRead(ctx context.Context, name string) (io.ReadCloser, error) {
	if err := fault(ctx, "read "+filepath.Base(name)); err != nil {
		return nil, err
	}
	return s.Interface.OpenRead(ctx, name)
}

func (s faultyStore) OpenWrite(ctx context.Context, name string) (io.WriteCloser, error) {
	if err := fault(ctx, "write "+filepath.Base(name)); err != nil {
		return nil, err
	}
	return s.Interface.OpenWrite(ctx, name)
}

func (s faultyStore) Remove(ctx context.Context, name string) error {
	return memory.(filesystem.Remover).Remove(ctx, name)
}

func objectsLike(t *testing.T, patterns ...string) (names string) {
	for _, pattern := range patterns {
		names += strings.Join(must(memory.List(t.Context(), pattern)), " ")
	}
	return names
}

func objectText(t *testing.T, name string) string {
	return string(must(filesystem.Read(t.Context(), memory, name)))
}

func TestExtractInAnObjectStore(t *testing.T) {
	shards, temporary := sampleShards(t), t.TempDir()
	for i, path := range shards {
		memfs.Write("memfs://in/reviews/"+[]string{"a/", "b/", "c/d/"}[i]+filepath.Base(path), []byte(textOf(path)))
	}
	memfs.Write("memfs://in/reviews/_SUCCESS", nil)
	memfs.Write("memfs://in/words.txt", []byte("not aspect: price\n"))
	memfs.Write("memfs://in/bad.csv", []byte("item,rating,text\nk,five,Good lid.\n"))
	t.Setenv("TMPDIR", temporary)
	defer func(usual int) { mergeFanIn = usual }(mergeFanIn)
	mergeFanIn = 1
	got := succeed(t, "extract", "memfs://in/reviews", "--lexicon", "memfs://in/words.txt", "--out", "memfs://out/reviews.seer")
	if !strings.Contains(got.stderr, " rows from memfs://in/reviews (3 parts") || objectsLike(t, "out/*", "out/*/*") != "memfs://out/reviews.seer" {
		t.Errorf("it said %s, and left %s", got.stderr, objectsLike(t, "out/*", "out/*/*"))
	}
	refuse(t, 1, "seer-beam: memfs://in/bad.csv:2: rating", "extract", "memfs://in/*.csv", "--out", "memfs://out/reviews.seer")
	refuse(t, 1, "memfs://in/none: no such file", "extract", "memfs://in/none", "--out", "memfs://out/reviews.seer")
	refuse(t, 2, "exists and is not an extraction", "extract", "memfs://in/reviews", "--out", "memfs://in/words.txt")
	wantFiles(t, temporary)
	want := extractHere(t, shards, corpus.Options{}, extract.Options{Custom: extract.Custom{NotAspects: []string{"price"}}})
	wantExtraction(t, fileWith(t, "copy", objectText(t, "memfs://out/reviews.seer")), want)
}

func TestExplainInAnObjectStore(t *testing.T) {
	for _, file := range must(os.ReadDir(sampleModel())) {
		memfs.Write("memfs://shop/model/"+file.Name(), []byte(textOf(filepath.Join(sampleModel(), file.Name()))))
	}
	table := requestTable(100) + "u,nothing,0\n"
	memfs.Write("memfs://shop/requests.csv", []byte(table))
	succeed(t, "explain", "--model", "memfs://shop/model/", "--batch", "memfs://shop/requests.csv", "--out", "memfs://shop/answers.jsonl")
	if answers, _ := answerHere(t, batch.Job{Path: fileWith(t, "requests.csv", table)}); objectText(t, "memfs://shop/answers.jsonl") != answers {
		t.Error("the answers differ from those of one process")
	}
	if bad := objectText(t, "memfs://shop/answers.bad.jsonl"); !strings.HasPrefix(bad, `{"rank":0,"line":102,"error":"memfs://shop/requests.csv:102: item`) {
		t.Errorf("the bad rows are %s", bad)
	}
}

func TestAFailedJobLeavesNothing(t *testing.T) {
	raw := fileWith(t, "reviews.jsonl", sampleText())
	for failing, want := range map[string]string{
		"write parsed-000000":  "seer-beam: a worker failed: the \"store\" is down\n",
		"read mentions-000001": "the \"store\" is down\n", // the launcher has begun the output by then
	} {
		fault = func(_ context.Context, operation string) error {
			if operation == failing {
				return errors.New(`the "store" is down`)
			}
			return nil
		}
		dir := t.TempDir()
		refuse(t, 1, want, "extract", raw, "--out", dir+"/out", "--temp_location", "faulty://work")
		refuse(t, 1, want, "extract", raw, "--out", "memfs://failed/out", "--temp_location", "faulty://work")
		if wantFiles(t, dir); objectsLike(t, "failed/*", "faulty://work/*/*") != "" {
			t.Errorf("it left %s", objectsLike(t, "failed/*", "faulty://work/*/*"))
		}
	}
}

func TestAJobListensOnLoopbackAndEndsWhenInterrupted(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	listening := make(chan []netip.Addr, 1)
	fault = func(step context.Context, operation string) error {
		if operation == "write parsed-000000" {
			listening <- listeningAddresses()
			interrupt()
			<-step.Done()
		}
		return step.Err()
	}
	dir := t.TempDir()
	got := execute(ctx, "extract", fileWith(t, "reviews.jsonl", sampleText()), "--out", dir+"/out", "--temp_location", "faulty://stopped")
	if wantFiles(t, dir); got.status != 1 || !strings.HasSuffix(got.stderr, "seer-beam: interrupted\n") || objectsLike(t, "faulty://stopped/*/*") != "" {
		t.Fatalf("got %+v, and it left %s", got, objectsLike(t, "faulty://stopped/*/*"))
	}
	addresses := <-listening
	for _, address := range addresses {
		if !address.IsLoopback() {
			t.Errorf("it listens on %v", address)
		}
	}
	if len(addresses) < 2 {
		t.Errorf("found only %v of the runner's and the worker's sockets", addresses)
	}
}

// listeningAddresses returns those of this process's listening sockets.
func listeningAddresses() (addresses []netip.Addr) {
	for fd := range 1024 {
		if listens, _ := syscall.GetsockoptInt(fd, syscall.SOL_SOCKET, syscall.SO_ACCEPTCONN); listens == 0 {
			continue
		}
		switch name, _ := syscall.Getsockname(fd); name := name.(type) {
		case *syscall.SockaddrInet4:
			addresses = append(addresses, netip.AddrFrom4(name.Addr))
		case *syscall.SockaddrInet6:
			addresses = append(addresses, netip.AddrFrom16(name.Addr))
		}
	}
	return addresses
}
