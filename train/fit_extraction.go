package train

import (
	"context"
	"fmt"
	"maps"
	"reflect"

	"github.com/seer-toolkit/seer/internal/extraction"
	"github.com/seer-toolkit/seer/internal/extraction/records"
)

// followExtraction takes the lexicon, the titles and the choice of encoder from an input that is an
// extraction, since the later stages use them too. extract.Run refuses any that contradict it.
func (f *fit) followExtraction(context.Context) error {
	findings := records.Of(f.in)
	if findings == nil {
		return nil
	}
	learnt, err := extraction.Learnt(findings)
	if err != nil {
		return err
	}
	switch want := learnt.Encoder; {
	case want != nil && f.Extract.Encoder == nil:
		return fmt.Errorf("the extraction was made with the encoder %s, which training needs too; `seer setup --encoder %[1]s` installs it, and --encoder names it", want.Name)
	case want == nil && f.Extract.Encoder != nil:
		f.Extract.Encoder = nil
		f.log.Printf("the encoder is not used, since the extraction was made without one")
	}
	if reflect.ValueOf(f.Extract.Custom).IsZero() {
		f.Extract.Custom = learnt.Custom
	}
	if f.Items == "" {
		f.model.Titles = findings.Titles
	} else if !maps.Equal(f.model.Titles, findings.Titles) {
		f.log.Printf("the titles are shown, but do not change the extraction's mentions; give --items to extract too")
	}
	return nil
}

func (f *fit) extractionHasTitles() bool {
	findings := records.Of(f.in)
	return findings != nil && len(findings.Titles) > 0
}
