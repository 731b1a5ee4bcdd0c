package bundle

// Holder is embedded in seer.Model, so that this module's other packages can read
// the model's files without their becoming part of the public API.
type Holder struct{ held *Bundle }

// Hold returns a Holder of b.
func Hold(b *Bundle) Holder { return Holder{b} }

func (h Holder) bundle() *Bundle { return h.held }

// Of returns the files of an open seer.Model. They belong to the model, which closes them.
func Of(model interface{ bundle() *Bundle }) *Bundle { return model.bundle() }
