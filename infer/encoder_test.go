package infer_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/viterin/vek/vek32"

	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/bert/berttest"
)

func openEncoder(tb testing.TB, choice string, threads int) *infer.Encoder {
	tb.Helper()
	encoder, err := infer.OpenEncoder(choice, infer.Options{Threads: threads})
	if err != nil {
		tb.Fatal(err)
	}
	if encoder == nil {
		tb.Skip("needs the default encoder, which `seer setup` installs where it can reach the hub")
	}
	tb.Cleanup(func() { encoder.Close() })
	return encoder
}

func encodeAll(tb testing.TB, encoder *infer.Encoder, sentences ...string) []infer.Encoding {
	tb.Helper()
	encodings := make([]infer.Encoding, len(sentences))
	if err := encoder.Encode(tb.Context(), sentences, func(i int, e infer.Encoding) { encodings[i] = e }); err != nil {
		tb.Fatal(err)
	}
	return encodings
}

func TestAnEncodingDependsOnItsSentenceAlone(t *testing.T) {
	sentences := []string{"", "\xff", strings.Repeat("very ", 300) + "good"}
	for i := range 12 {
		sentences = append(sentences, fmt.Sprint("the tone is ", strings.Repeat("so ", i), "warm ", i))
	}
	for name, choice := range map[string]string{"tiny": berttest.Folder(t), "default": "auto"} {
		t.Run(name, func(t *testing.T) {
			together, single := encodeAll(t, openEncoder(t, choice, 4), sentences...), openEncoder(t, choice, 1)
			for i, sentence := range slices.Backward(sentences) {
				alone := encodeAll(t, single, sentence)[0]
				if !reflect.DeepEqual(alone, together[i]) {
					t.Errorf("%q is encoded differently alone", sentence)
				}
				if length := vek32.Norm(alone.Vector); len(alone.Vector) != single.Info().Width || !(math.Abs(float64(length-1)) < 1e-5) {
					t.Errorf("%q has a vector of %d values and length %v", sentence, len(alone.Vector), length)
				}
			}
		})
	}
}

func TestSubwordsAndSpans(t *testing.T) {
	const sentence = "Café  tone, ok"
	encoder := openEncoder(t, berttest.Folder(t, "cafe", "tone"), 0)
	var e infer.Encoding
	if err := encoder.EncodeSubwords(t.Context(), []string{sentence}, func(_ int, got infer.Encoding) { e = got }); err != nil {
		t.Fatal(err)
	}
	if e.Vector != nil || !reflect.DeepEqual(e.Subwords, encodeAll(t, encoder, sentence)[0].Subwords) {
		t.Error("EncodeSubwords does not give Encode's subwords, and those alone")
	}
	var got []string
	for _, subword := range e.Subwords {
		got = append(got, sentence[subword.Start:subword.End])
	}
	if want := []string{"Café", "tone", ",", "o", "k"}; !slices.Equal(got, want) {
		t.Fatalf("the subwords are %q, want %q", got, want)
	}
	for span, want := range map[[2]int][]float32{
		{5, 11}:  e.Subwords[1].Vector,
		{8, 9}:   e.Subwords[1].Vector,
		{13, 15}: vek32.DivNumber(vek32.Add(e.Subwords[3].Vector, e.Subwords[4].Vector), 2),
		{5, 7}:   make([]float32, berttest.Width),
	} {
		if got := e.Span(span[0], span[1]); !slices.Equal(got, want) {
			t.Errorf("bytes %v give %v, want %v", span, got, want)
		}
	}
}

func TestEncodeStops(t *testing.T) {
	encoder := openEncoder(t, berttest.Folder(t), 1)
	ctx, cancel := context.WithCancel(t.Context())
	visits := 0
	visit := func(int, infer.Encoding) { visits++; cancel() }
	if err := encoder.Encode(ctx, make([]string, 100), visit); !errors.Is(err, context.Canceled) || visits != 1 {
		t.Errorf("a cancelled call made %d visits and gave %v", visits, err)
	}
	encoder.Close()
	if err := encoder.Encode(t.Context(), []string{"a"}, visit); err == nil {
		t.Error("a closed encoder ran")
	}
}

// The vectors in the file are those of sentence-transformers 5.3, to three places.
func TestDefaultEncoderAgreesWithSentenceTransformers(t *testing.T) {
	encoder := openEncoder(t, "auto", 0)
	file, err := os.ReadFile("testdata/minilm.json")
	var vectors map[string][]float32
	if err := errors.Join(err, json.Unmarshal(file, &vectors)); err != nil {
		t.Fatal(err)
	}
	for sentence, want := range vectors {
		if cosine := vek32.CosineSimilarity(encodeAll(t, encoder, sentence)[0].Vector, want); !(cosine >= 0.99) {
			t.Errorf("%q has a cosine of %v", sentence, cosine)
		}
	}
}

func BenchmarkEncode(b *testing.B) {
	encoder := openEncoder(b, "auto", 0)
	sentences := slices.Repeat([]string{"The strap is sturdy and looks good, but its buckle scratched my new guitar within a week or so."}, 64)
	subwords := len(encodeAll(b, encoder, sentences[0])[0].Subwords) + 2
	for name, encode := range map[string]func(context.Context, []string, func(int, infer.Encoding)) error{
		"whole": encoder.Encode, "subwords": encoder.EncodeSubwords,
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := encode(b.Context(), sentences, func(int, infer.Encoding) {}); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.N*len(sentences)*subwords)/b.Elapsed().Seconds(), "subwords/s")
		})
	}
}
