package main

import (
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/internal/eval"
)

const kettleQuads = "the lid hinge is loose\t1,3 LID#QUALITY 0 4,5\n" +
	"the cost is low\t1,2 KETTLE#PRICE 2 3,4\n" +
	"the spout drips\t1,2 SPOUT#QUALITY 0 2,3\n" +
	"it drips\t-1,-1 SPOUT#QUALITY 0 1,2\n"

func TestEvalHierarchy(t *testing.T) {
	quads := fileWith(t, "quads.tsv", kettleQuads)
	parents := fileWith(t, "parents.csv", "aspect,parent\nlid hinge,Lid\ncost,price\nspout,lid\nkettles,lid\n")
	for _, outline := range []string{fileWith(t, "o.txt", "kettle\n  lid\n  price\n"), fileWith(t, "p.HTML", "<h2>Lid</h2><h2>Price</h2>")} {
		args := []string{"eval", "hierarchy", "--quads", quads, quads, "--outline", outline, "--parents", parents, "--wordnet", "off"}
		s := decode[eval.HierarchyScores](t, succeed(t, append(args, "--json")...).stdout)
		if s.Accuracy != 0.5 || s.Aspects != 4 || len(s.Baselines) != 3 || s.SureShare != 0.25 {
			t.Errorf("got %+v", s)
		}
		if got := succeed(t, args...).stdout; !strings.Contains(got, "no initial hierarchy") {
			t.Errorf("no ablations in\n%s", got)
		}
	}
	args := []string{"eval", "hierarchy", "--quads", quads, "--outline", fileWith(t, "o.txt", "kettle\n  lid\n"), "--parents", parents}
	refuse(t, exitFailed, args, "parents.csv:3", `"price"`)
	refuse(t, exitUsage, append(args, "--wordnet", t.TempDir()), "data.noun")
	refuse(t, exitUsage, args[:4], "--outline")
}

func TestEvalImplicit(t *testing.T) {
	train, test := fileWith(t, "train.tsv", strings.Repeat(kettleQuads, 5)), fileWith(t, "test.tsv", kettleQuads)
	s := decode[eval.ImplicitScores](t, succeed(t, "eval", "implicit", "--train", train, "--test", test, "--json").stdout)
	if s.Quads != 1 || s.Accuracy != 1 || s.MacroF1 != 1 {
		t.Errorf("got %+v", s)
	}
	for text, want := range map[string]string{
		"it drips\t-1,-1 A#B 0 1,3\n": `bad.tsv:1: span "1,3"`,
		"it drips\t-1,-1 A#B 7 1,2\n": `bad.tsv:1: polarity "7"`,
		"\nit drips\n":                "bad.tsv:2: the sentence needs a tab",
		"it drips\t0,1 A#B 0 1,2\n":   "no test quad",
		"":                            "has no quads",
	} {
		refuse(t, exitFailed, []string{"eval", "implicit", "--train", train, "--test", fileWith(t, "bad.tsv", text)}, want)
	}
}

func TestEvalProsCons(t *testing.T) {
	pros := fileWith(t, "pros.txt", strings.Repeat("a sharp screen, a good battery\n", 10))
	labelled := fileWith(t, "phone.txt", strings.Repeat("screen[+2]##the screen is great .\n##the traffic is terrible .\n", 10))
	s := decode[eval.FilterScores](t, succeed(t, "eval", "pros-cons", labelled, "--pros-cons", pros, "--json").stdout)
	if s.Before.Precision != 0.5 || s.After.Precision != 1 || s.After.Recall != 1 {
		t.Errorf("got %+v", s)
	}
	refuse(t, exitUsage, []string{"eval", "pros-cons", labelled}, "--pros-cons")
}
