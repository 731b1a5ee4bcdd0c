package main

import (
	"io/fs"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/bundle"
)

// borrowModel is openModel for a command that only asks questions. Under `seer stdio` the
// model stays open for the next command. The caller calls release in place of Close.
func borrowModel(c *cli.Context) (model *seer.Model, release func() error, err error) {
	if cache, ok := c.App.Metadata[cacheKey].(*modelCache); ok {
		model, err = cache.get(c)
		return model, func() error { return nil }, err
	}
	model, err = openModel(c)
	return model, model.Close, err
}

// modelCache holds the model that was used last.
type modelCache struct {
	model *seer.Model
	// manifest is from before the model was opened. Each change to a model replaces that file.
	manifest fs.FileInfo
}

// get returns the model that the command's folder holds now, whoever has changed it.
func (m *modelCache) get(c *cli.Context) (model *seer.Model, err error) {
	manifest, _ := os.Stat(bundle.ManifestPath(c.String("model"))) // openModel says what is wrong
	if m.model != nil && os.SameFile(manifest, m.manifest) && manifest.ModTime().Equal(m.manifest.ModTime()) {
		return m.model, nil
	}
	m.close()
	m.manifest = manifest
	m.model, err = openModel(c)
	return m.model, err
}

func (m *modelCache) close() {
	if m.model != nil {
		_ = m.model.Close() // it was only read
		m.model = nil
	}
}
