package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"
	"github.com/klauspost/compress/s2"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/batch"
	"github.com/seer-toolkit/seer/internal/bincode"
	"github.com/seer-toolkit/seer/internal/bundle"
)

// The work files of a batch, beside settingsFile. A part of the answers has the same rows as that of the requests.
const (
	requestParts = "requests" // keyedRows
	answerParts  = "answers"  // numberedAnswers
)

const (
	// partRows is the number of rows in a part.
	partRows = 4096
	// groupRows is the average size of a group, which a worker takes at once and spreads over its cores.
	groupRows = 2048
	// maxRun is how many requests for one item stay together. The next ones go to the next group,
	// so that many workers share an item that is much asked about.
	maxRun = 1024
)

var errDamagedElement = errors.New("the runner damaged a request or an answer")

type explainSettings struct {
	// Model is as --model gives it. Checksum is what the launcher found for it.
	Model, Checksum string
	Runtime         string
	// The rest are those of a batch.Job. Defaults is JSON, which lacks the TimeLimit.
	Columns   map[string]string
	Pass      []string
	Defaults  []byte
	TimeLimit time.Duration
}

// keyedRow is an encoded numberedRow. Those with the same Key are answered together.
type keyedRow struct {
	Key uint64
	Row []byte
}

// numberedRow is a request with its place in the batch, from 0.
type numberedRow struct {
	number int
	batch.Row
}

func (r *numberedRow) fields(c *bincode.Coder) {
	bincode.Int(c, &r.number)
	r.Fields(c)
}

// numberedAnswer is the answer to the numberedRow with this Number.
type numberedAnswer struct {
	Number int
	batch.Answer
}

// answerList is the answers of one group that belong to one part. They are shuffled together and
// compressed, since they are most of a job's data, and Prism keeps all that in memory.
type answerList []numberedAnswer

func (l *answerList) fields(c *bincode.Coder) {
	bincode.List(c, (*[]numberedAnswer)(l), func(a *numberedAnswer) {
		bincode.Int(c, &a.Number)
		c.Flag(&a.Failed)
		c.Bytes(&a.JSON)
	})
}

// explainPipeline shuffles the requests by item, answers them, and shuffles the answers back into the batch's order.
func explainPipeline(s beam.Scope, work workFolder, parts, rows int) {
	byItem := beam.GroupByKey(s, beam.ParDo(s, &groupStep{work, groupCount(rows)}, partNumbers(s, parts, beam.Impulse(s))))
	byPart := beam.GroupByKey(s, beam.ParDo(s, &answerStep{work}, byItem))
	finish(s, beam.ParDo(s, &collectStep{work}, byPart))
}

func groupCount(rows int) int { return 1 + rows/groupRows }

func init() {
	beam.RegisterDoFn(&groupStep{})
	beam.RegisterDoFn(&answerStep{})
	beam.RegisterDoFn(&collectStep{})
	register.Emitter2[int, []byte]()
	register.Iter1[[]byte]()
}

// groupStep emits each request of a part under the number of its group.
type groupStep struct {
	Work   workFolder
	Groups int
}

func (g *groupStep) ProcessElement(ctx context.Context, part int, emit func(int, []byte)) (err error) {
	defer markError(ctx, &err)
	rows, err := get[[]keyedRow](ctx, g.Work, partName(requestParts, part))
	for _, row := range rows {
		emit(int(row.Key%uint64(g.Groups)), row.Row)
	}
	return err
}

// answerStep answers a group of requests, item by item, and emits the answers under the numbers of their parts.
type answerStep struct{ Work workFolder }

func (a *answerStep) ProcessElement(ctx context.Context, _ int, next func(*[]byte) bool, emit func(int, []byte)) (err error) {
	defer markError(ctx, &err)
	job, err := batchJobOf(ctx, a.Work)
	if err != nil {
		return err
	}
	byItem := map[string][]numberedRow{}
	for encoded := []byte(nil); next(&encoded); {
		var row numberedRow
		if !bincode.Decode(encoded, row.fields) {
			return errDamagedElement
		}
		item := job.Item(&row.Row)
		byItem[item] = append(byItem[item], row)
	}
	sorted := slices.Concat(slices.Collect(maps.Values(byItem))...)
	byPart := map[int]answerList{}
	err = onAllCores(ctx, slices.Chunk(sorted, batch.ChunkSize), func(chunk []numberedRow) ([]numberedAnswer, error) {
		rows := make([]batch.Row, len(chunk))
		for i := range chunk {
			rows[i] = chunk[i].Row
		}
		answers, err := job.Answer(ctx, rows)
		numbered := make([]numberedAnswer, len(answers))
		for i := range answers {
			numbered[i] = numberedAnswer{chunk[i].number, answers[i]}
		}
		return numbered, err
	}, func(answers []numberedAnswer) error {
		for _, answer := range answers {
			byPart[answer.Number/partRows] = append(byPart[answer.Number/partRows], answer)
		}
		return nil
	})
	if err != nil {
		return err
	}
	var buffer []byte
	for part, answers := range byPart {
		buffer = bincode.Append(buffer[:0], answers.fields)
		emit(part, compress(buffer))
	}
	return nil
}

// collectStep puts the answers of a part in order, and keeps them in a file.
type collectStep struct{ Work workFolder }

func (c *collectStep) ProcessElement(ctx context.Context, part int, next func(*[]byte) bool) (done int, err error) {
	defer markError(ctx, &err)
	var answers []numberedAnswer
	var buffer []byte
	for encoded := []byte(nil); next(&encoded); {
		var more answerList
		if buffer, err = s2.Decode(buffer, encoded); err != nil || !bincode.Decode(buffer, more.fields) {
			return 0, errDamagedElement
		}
		answers = append(answers, more...)
	}
	slices.SortFunc(answers, func(a, b numberedAnswer) int { return cmp.Compare(a.Number, b.Number) })
	return part, c.Work.put(ctx, partName(answerParts, part), answers)
}

// What a worker opens once for a batch.
var (
	models    perProcess[*seer.Model]
	batchJobs perProcess[*batch.Job]
)

func modelOf(ctx context.Context, w workFolder, settings explainSettings) (*seer.Model, error) {
	return models.get(string(w), func() (_ *seer.Model, err error) {
		var copies downloads
		defer copies.close(&err) // an open model keeps its files open, and needs their names no longer
		folder, err := copies.fetch(ctx, settings.Model)
		if err != nil {
			return nil, err
		}
		return seer.Open(folder, seer.WithRuntime(settings.Runtime))
	})
}

// batchJobOf returns the job that answers rows, with the model that the launcher saw.
func batchJobOf(ctx context.Context, w workFolder) (*batch.Job, error) {
	return batchJobs.get(string(w), func() (*batch.Job, error) {
		settings, err := get[explainSettings](ctx, w, settingsFile)
		if err != nil {
			return nil, err
		}
		job := &batch.Job{Columns: settings.Columns, Pass: settings.Pass}
		if job.Model, err = modelOf(ctx, w, settings); err != nil {
			return nil, err
		}
		if bundle.Of(job.Model).Manifest.Checksum != settings.Checksum {
			return nil, fmt.Errorf("its model at %s is not the launcher's, or has changed since the job began", settings.Model)
		}
		job.Defaults.TimeLimit = settings.TimeLimit
		return job, json.Unmarshal(settings.Defaults, &job.Defaults)
	})
}
