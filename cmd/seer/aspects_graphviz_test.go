package main

import (
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
)

func TestGraphvizKeepsTextText(t *testing.T) {
	tree := &hierarchy.Summary{Name: "product", Children: []*hierarchy.Summary{
		{Name: "sound", Example: "A \"warm\" tone\\n &amp;\x1b.", Children: []*hierarchy.Summary{{Name: "room", Unsure: true}, {Name: "noise"}}},
		{Name: "price"},
	}}
	var text strings.Builder
	if err := writeGraphviz(&text, tree); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`tooltip="A \"warm\" tone\\n &amp;amp;�."`, "n1 -> n2 [style=dashed]", "n1 -> n3 [style=solid]", "n0 -> n4"} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("no %s in\n%s", want, text.String())
		}
	}
}
